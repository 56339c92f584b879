cmake_minimum_required(VERSION 3.22)
project(warpgrade VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

option(WARPGRADE_WERROR "Treat warnings as errors" OFF)
option(WARPGRADE_UNITY "Compile each folder as one unit: a full build is faster, and a small rebuild slower" ON)
option(WARPGRADE_TESTS "Build the tests" ON)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/sanitizers.cmake)

enable_testing()
add_subdirectory(harness)
include(cmake/install.cmake)
