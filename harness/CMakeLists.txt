# Each folder comes after those that it may include. scripts/check-includes.sh holds the rule.
foreach(folder system evidence protocol simulator drivers task judge course workflows output authoring cli)
  add_subdirectory(${folder})
endforeach()

if(WARPGRADE_TESTS)
  add_subdirectory(tools)
  add_subdirectory(tests)
endif()
