warpgrade_embed(tools/fuzz/seeds/runtime.ptx)
warpgrade_library(fuzz wg_simulator)

if(WARPGRADE_SANITIZE)
  warpgrade_program(warpgrade-fuzz bin main.cpp wg_fuzz)
  target_link_options(warpgrade-fuzz PRIVATE -fsanitize=fuzzer)
endif()
