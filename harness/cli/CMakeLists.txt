warpgrade_embed(cli/doctor/*.cu)
warpgrade_library(cli wg_workflows wg_authoring)
warpgrade_program(warpgrade bin main.cpp wg_cli CLI11::CLI11)
add_dependencies(warpgrade simulator sim-driver gpu-driver host-driver build-tool)
