# How a folder of harness/ becomes a library or a program.

add_library(warpgrade_options INTERFACE)
target_include_directories(warpgrade_options INTERFACE ${PROJECT_SOURCE_DIR}/harness ${PROJECT_BINARY_DIR}/embedded)
target_compile_options(warpgrade_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  # Simulated arithmetic must round exactly where the PTX does.
  -ffp-contract=off
  # Nothing reads errno after a square root, and without it the simulator takes many at once.
  -fno-math-errno
  $<$<BOOL:${WARPGRADE_WERROR}>:-Werror>
  # GCC 12 reports overlaps and overflows that do not exist inside std::string.
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow>")
target_compile_definitions(warpgrade_options INTERFACE WARPGRADE_VERSION="${PROJECT_VERSION}")
target_link_options(warpgrade_options INTERFACE -Wl,--as-needed)
target_link_libraries(warpgrade_options INTERFACE fmt::fmt Threads::Threads)

# A precompiled header serves only the level of optimisation that it was made with, so the upper layers have their own.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
foreach(target warpgrade_precompiled warpgrade_precompiled_upper)
  add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(${target} PRIVATE warpgrade_options)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex> <optional> <set>
    <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>)
endforeach()

# The unity build reads each folder of a target as one unit. The linter's, which sets CMAKE_UNITY_BUILD, reads the whole
# target as one. So names that are local to a file must differ within its library.
function(warpgrade_group_by_folder target)
  if(CMAKE_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# warpgrade_library_of(NAME SOURCES [dependency...]): the library wg_NAME.
function(warpgrade_library_of name sources)
  add_library(wg_${name} STATIC ${sources})
  target_link_libraries(wg_${name} PUBLIC warpgrade_options ${ARGN})
  target_precompile_headers(wg_${name} REUSE_FROM warpgrade_precompiled)
  warpgrade_group_by_folder(wg_${name})
endfunction()

# warpgrade_library(NAME [dependency...]): every source in and below the current folder, but for a program's main.cpp.
function(warpgrade_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  warpgrade_library_of(${name} "${sources}" ${ARGN})
endfunction()

# warpgrade_program(NAME FOLDER SOURCES [dependency...]): FOLDER is relative to the installation's root.
function(warpgrade_program name folder sources)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE warpgrade_options ${ARGN})
  # A relocatable installation keeps its libraries there. Unlike RUNPATH, RPATH also serves the libraries' own needs.
  file(RELATIVE_PATH to_libraries /${folder} /libexec/warpgrade/lib)
  target_link_options(${name} PRIVATE -Wl,--disable-new-dtags)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    INSTALL_RPATH $ORIGIN/${to_libraries} INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# warpgrade_embed(PATTERN): for each FILE that matches, `#include "FILE.inc"` gives its text as a string literal.
# FILE is relative to the repository's harness/ folder.
function(warpgrade_embed pattern)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/harness ${PROJECT_SOURCE_DIR}/harness/${pattern})
  foreach(file IN LISTS files)
    file(READ ${PROJECT_SOURCE_DIR}/harness/${file} text)
    set(literal "R\"embedded(${text})embedded\"")
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${file}.inc CONTENT "@literal@\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/harness/${file})
  endforeach()
endfunction()
