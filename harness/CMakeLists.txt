# Each folder comes after those that it may include. scripts/check-includes.sh holds the rule.
foreach(folder system evidence protocol simulator drivers task judge course workflows output authoring cli)
  add_subdirectory(${folder})
endforeach()
# These layers mostly wait for files, SQLite and other processes, so -O2 would cost far more in the build than it gains.
set(upper_layers wg_course wg_workflows wg_output wg_authoring wg_cli)
foreach(target warpgrade_precompiled_upper ${upper_layers})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${WARPGRADE_UPPER_OPTIMISATION}>)
endforeach()
set_target_properties(${upper_layers} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM warpgrade_precompiled_upper)
foreach(target IN LISTS upper_layers)
  add_dependencies(${target} warpgrade_precompiled_upper)
endforeach()

# The lower layers are left out, so that the drivers and the simulator link only the files and libraries that they use.
set(unity_targets wg_task wg_judge ${upper_layers})

if(WARPGRADE_TESTS)
  add_subdirectory(tools)
  add_subdirectory(tests)
  list(APPEND unity_targets wg_bench test_cases)
endif()

if(WARPGRADE_UNITY)
  set_target_properties(${unity_targets} PROPERTIES UNITY_BUILD ON)
endif()
