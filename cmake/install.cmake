# Two components: "program", which students get, and "tasks", which holds solutions.
# The build folder has the same layout as an installation, so the program runs the same from either.

install(TARGETS warpgrade RUNTIME DESTINATION bin COMPONENT program)
install(TARGETS simulator sim-driver gpu-driver host-driver build-tool RUNTIME DESTINATION libexec/warpgrade COMPONENT program)

foreach(script bundle check-symbols prepare-host)
  configure_file(packaging/${script} libexec/warpgrade/${script} COPYONLY)
  install(PROGRAMS packaging/${script} DESTINATION libexec/warpgrade COMPONENT program)
endforeach()

configure_file(packaging/warpgrade.bash share/bash-completion/completions/warpgrade COPYONLY)
install(FILES packaging/warpgrade.bash DESTINATION share/bash-completion/completions RENAME warpgrade COMPONENT program)
install(FILES README.md DESTINATION share/doc/warpgrade COMPONENT program)
install(DIRECTORY docs DESTINATION share/doc/warpgrade COMPONENT program)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warpgrade/tasks)
foreach(folder assignments reference submissions)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/warpgrade/tasks/${folder} SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION share/warpgrade/tasks COMPONENT tasks)
endforeach()
