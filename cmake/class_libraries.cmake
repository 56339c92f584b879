# The libraries that deal with a whole class, each after those it needs.
warpgrade_embed(gradebook/sql/*.sql)
warpgrade_library(gradebook wg_grading ${SQLITECPP_LIBRARY} SQLite::SQLite3)
warpgrade_library(intake wg_compile PkgConfig::libarchive)
warpgrade_library(report wg_gradebook ${CSV_LIBRARY})

add_library(class_libraries INTERFACE)
target_link_libraries(class_libraries INTERFACE wg_intake wg_report)
