# One library a folder, each after those it needs.
warpgrade_library(os)
warpgrade_library(text PkgConfig::libsodium PkgConfig::libutf8proc)
warpgrade_library(evidence wg_os nlohmann_json::nlohmann_json)
warpgrade_library(wire wg_evidence)
warpgrade_library(task wg_wire wg_text Boost::headers PkgConfig::yaml-cpp PkgConfig::muparser)
warpgrade_library(sandbox wg_os wg_text Boost::filesystem PkgConfig::libseccomp)
# Boost looks for vfork only in POSIX, which has dropped it. Linux keeps it.
target_compile_definitions(wg_sandbox PRIVATE BOOST_POSIX_HAS_VFORK=1)

warpgrade_embed(compile/shims/*.cuh)
warpgrade_library(compile wg_task wg_sandbox PkgConfig::libelf cuda_headers)
set_source_files_properties(compile/toolkit.cpp PROPERTIES COMPILE_DEFINITIONS WARPGRADE_CUDA_ROOT="${WARPGRADE_CUDA_ROOT}")

warpgrade_library(ptx wg_text)
warpgrade_library(sim wg_ptx wg_wire PkgConfig::libdw cuda_headers ${WARPGRADE_CUDART_STATIC} ${CMAKE_DL_LIBS} rt)
warpgrade_program(simulator libexec/warpgrade sim/main.cpp wg_sim)

warpgrade_library(driver wg_wire PkgConfig::libffi ${CMAKE_DL_LIBS})
warpgrade_program(host-driver libexec/warpgrade driver/main.cpp wg_driver)
include(${PROJECT_SOURCE_DIR}/cmake/runtime_functions.cmake)
warpgrade_library(cudart wg_driver)
# The student's module finds the stand-in runtime in the driver itself.
warpgrade_program(sim-driver libexec/warpgrade cudart/main.cpp -Wl,--whole-archive wg_cudart -Wl,--no-whole-archive)
target_link_options(sim-driver PRIVATE -Wl,--export-dynamic-symbol=cuda* -Wl,--export-dynamic-symbol=__cuda*)

warpgrade_library(cases wg_compile wg_driver)
warpgrade_library(simulate wg_cases)
warpgrade_library(gpu wg_cases)
warpgrade_program(gpu-driver libexec/warpgrade gpu/main.cpp wg_gpu)

warpgrade_library(grading wg_task)
warpgrade_library(assess wg_simulate wg_gpu wg_grading)

include(${PROJECT_SOURCE_DIR}/cmake/class_libraries.cmake)

warpgrade_embed(authoring/templates/*)
warpgrade_library(authoring wg_assess class_libraries)

warpgrade_embed(cli/doctor/*.cu)
warpgrade_library(cli wg_authoring)
warpgrade_program(warpgrade bin cli/main.cpp wg_cli CLI11::CLI11)
add_dependencies(warpgrade simulator sim-driver gpu-driver host-driver)

if(WARPGRADE_TESTS)
  add_subdirectory(tests)
endif()
include(${PROJECT_SOURCE_DIR}/cmake/instruments.cmake OPTIONAL)
