foreach(ending html css js)
  warpgrade_embed(../reports/*.${ending})
endforeach()
warpgrade_library(output wg_course ${XLSXWRITER_LIBRARY})
