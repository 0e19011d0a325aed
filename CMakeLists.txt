cmake_minimum_required(VERSION 4.4)
project(relurate VERSION 0.1.1 LANGUAGES C
        DESCRIPTION "Least squares over sparse ReLU networks, for simulation studies")

if((CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
   OR (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "relurate needs GCC 16 or Clang 22, but ${CMAKE_C_COMPILER} is version "
    "${CMAKE_C_COMPILER_VERSION}. Name another with CC=, and configure with --fresh.")
endif()

option(RELURATE_TESTS "Build the tests" OFF)
option(RELURATE_WERROR "Treat warnings as errors" OFF)
option(RELURATE_SANITIZE "Build with ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE RELURATE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -fno-math-errno
  -ffp-contract=off)
if(RELURATE_WERROR)
  add_compile_options(-Werror)
endif()
if(RELURATE_SANITIZE)
  # Line numbers are all that a report needs, and full debug information is slow to compile.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
    -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(MPI REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
set(HDF5_PREFER_PARALLEL ON)
# The parallel wrapper goes before any CMake package: conda puts a serial one on the PATH.
find_program(HDF5_C_COMPILER_EXECUTABLE NAMES h5pcc.openmpi h5pcc NAMES_PER_DIR
  HINTS ${HDF5_ROOT} ENV HDF5_ROOT PATH_SUFFIXES bin)
if(HDF5_C_COMPILER_EXECUTABLE AND NOT HDF5_ROOT AND NOT DEFINED ENV{HDF5_ROOT} AND NOT HDF5_DIR)
  set(HDF5_NO_FIND_PACKAGE_CONFIG_FILE ON)
endif()
find_package(HDF5 REQUIRED COMPONENTS C HL)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "relurate needs the parallel HDF5; set HDF5_ROOT to its prefix")
endif()
find_package(PkgConfig REQUIRED)
# ScaLAPACK's own CMake package is broken on Debian 12.
pkg_search_module(SCALAPACK REQUIRED IMPORTED_TARGET scalapack-openmpi scalapack)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET openblas yaml-0.1 muparser libxxhash)
# GSL's pkg-config file would bring a second, slow CBLAS.
find_library(GSL_LIBRARY gsl REQUIRED)
find_path(GSL_INCLUDE_DIR gsl/gsl_cdf.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

add_library(relurate_libraries INTERFACE)
target_include_directories(relurate_libraries INTERFACE src include)
target_include_directories(relurate_libraries SYSTEM INTERFACE
  ${GSL_INCLUDE_DIR} ${CSV_INCLUDE_DIR} ${RANDOM123_INCLUDE_DIR})
target_link_libraries(relurate_libraries INTERFACE
  hdf5::hdf5 hdf5::hdf5_hl MPI::MPI_C PkgConfig::SCALAPACK PkgConfig::LIBRARIES
  ${GSL_LIBRARY} ${CSV_LIBRARY} Threads::Threads m)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli|api|kernels/isa)/[^/]*$")
add_library(relurate_core STATIC ${core_sources})
target_link_libraries(relurate_core PUBLIC relurate_libraries)
include(src/kernels/kernels.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(relurate ${cli_sources})
target_link_libraries(relurate PRIVATE relurate_core)

include(src/api/install.cmake)

if(RELURATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
