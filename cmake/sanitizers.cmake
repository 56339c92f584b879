# ./dev sanitize and ./dev fuzz share one build, with Clang's address and undefined-behaviour sanitizers.
option(WARPGRADE_SANITIZE "Build with ASan and UBSan, and build the fuzzer; needs Clang" OFF)
if(NOT WARPGRADE_SANITIZE)
  return()
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1")
target_compile_options(warpgrade_options INTERFACE
  -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only)
target_compile_definitions(warpgrade_options INTERFACE WARPGRADE_SANITIZED _GLIBCXX_ASSERTIONS)
target_link_options(warpgrade_options INTERFACE -fsanitize=address,undefined)
target_sources(warpgrade_options INTERFACE
  "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${PROJECT_SOURCE_DIR}/harness/tools/fuzz/sanitizer_options.c>")
