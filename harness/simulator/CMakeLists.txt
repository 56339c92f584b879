warpgrade_library(simulator wg_protocol PkgConfig::libdw PkgConfig::libelf cuda_headers ${WARPGRADE_CUDART_STATIC} ${CMAKE_DL_LIBS} rt)
target_link_libraries(wg_simulator PRIVATE Eigen3::Eigen)
warpgrade_program(simulator libexec/warpgrade main.cpp wg_simulator)

if(WARPGRADE_SANITIZE)
  target_compile_options(wg_simulator PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  # Tracing every comparison pays in the parser, and would slow the rest too much.
  file(GLOB parser CONFIGURE_DEPENDS ptx/*.cpp)
  set_source_files_properties(${parser} PROPERTIES COMPILE_OPTIONS -fsanitize-coverage=trace-cmp)
endif()
