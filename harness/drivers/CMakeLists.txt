# The sources of this folder serve all drivers. Each subfolder is one program.
file(GLOB common CONFIGURE_DEPENDS *.cpp)
warpgrade_library_of(drivers "${common}" wg_protocol cuda_headers ${CMAKE_DL_LIBS})

function(warpgrade_driver program folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  warpgrade_program(${program} libexec/warpgrade "${sources}" wg_drivers)
endfunction()

warpgrade_driver(host-driver host)
warpgrade_driver(gpu-driver gpu)

include(${PROJECT_SOURCE_DIR}/cmake/runtime_functions.cmake)
warpgrade_driver(sim-driver simulator)
# The driver stands in front of the allocator, for the libraries too.
foreach(symbol malloc calloc realloc aligned_alloc posix_memalign free _Znwm _Znam)
  target_link_options(sim-driver PRIVATE -Wl,--export-dynamic-symbol=${symbol})
endforeach()
# The student's module finds the stand-in runtime in the driver itself.
target_link_options(sim-driver PRIVATE -Wl,--export-dynamic-symbol=cuda* -Wl,--export-dynamic-symbol=__cuda*
  -Wl,--export-dynamic-symbol=cublas* -Wl,--export-dynamic-symbol=curand* -Wl,--export-dynamic-symbol=cufft*)
