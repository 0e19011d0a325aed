# The shared library, what `cmake --install` puts in place, and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(GLOB api_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_library(relurate_shared SHARED ${api_sources})
target_link_libraries(relurate_shared PRIVATE relurate_core)
target_include_directories(relurate_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Until version 1, a minor version may change the interface.
set_target_properties(relurate_shared PROPERTIES OUTPUT_NAME relurate EXPORT_NAME relurate
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# Libraries that came from a cluster's modules are then found without the modules.
set_target_properties(relurate relurate_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS relurate)
install(TARGETS relurate_shared EXPORT relurate)
install(DIRECTORY include/relurate TYPE INCLUDE)
install(DIRECTORY inputs DESTINATION ${CMAKE_INSTALL_DATADIR}/relurate FILES_MATCHING PATTERN *.yaml)
install(DIRECTORY jobs DESTINATION ${CMAKE_INSTALL_DATADIR}/relurate USE_SOURCE_PERMISSIONS
  FILES_MATCHING PATTERN *.sbatch PATTERN site.sh PATTERN slurm.sh PATTERN array.sh)
install(DIRECTORY docs/ TYPE DOC)

configure_file(${CMAKE_CURRENT_LIST_DIR}/relurate.1.in relurate.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/relurate.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/relurate)
install(EXPORT relurate NAMESPACE relurate:: FILE relurate-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(relurate-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/relurate-config-version.cmake DESTINATION ${package_dir})

# Relative paths, since the prefix may be chosen at install time.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/relurate.pc.in relurate.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/relurate.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The relurate developers")
set(CPACK_PACKAGE_DESCRIPTION "Fits sparse ReLU networks with weights in [-1,1] over a grid of regression problems,
on one machine or under MPI, and sets the risk curves beside the theory.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
