warpgrade_embed(authoring/templates/*)
warpgrade_library(authoring wg_output)
