warpgrade_library(evidence wg_system nlohmann_json::nlohmann_json)
