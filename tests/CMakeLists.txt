pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

function(add_test_program name source)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE .)
  target_compile_definitions(${name} PRIVATE RELURATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE relurate_core PkgConfig::CMOCKA)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test_program(${name} ${source})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()

# Each program forms groups of 1 to 4 from its four ranks.
file(GLOB mpi_tests CONFIGURE_DEPENDS mpi/test_*.c)
foreach(source ${mpi_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test_program(${name} ${source})
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} -n 4 $<TARGET_FILE:${name}>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 PROCESSORS 4 ENVIRONMENT
    "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;OMPI_MCA_mpi_yield_when_idle=1;OMPI_MCA_pml=ob1")
endforeach()

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.c)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_test_program(bench_${name} ${source})
endforeach()
