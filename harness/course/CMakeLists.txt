warpgrade_embed(course/gradebook/sql/*.sql)
warpgrade_library(course wg_judge date::date-tz ${SQLITECPP_LIBRARY} SQLite::SQLite3)
