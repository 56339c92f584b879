# Every file below templates/ is built in under its relative name; templates.cpp includes this table.
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/templates templates/*)
foreach(name IN LISTS templates)
  warpgrade_embed(authoring/templates/${name})
  string(APPEND table "{\"${name}\",\n#include \"authoring/templates/${name}.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/authoring/template_table.inc CONTENT "@table@" @ONLY)

warpgrade_library(authoring wg_output)
