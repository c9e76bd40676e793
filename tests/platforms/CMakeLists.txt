meshkiln_add_tests(platforms
  disks_test.cpp same_bytes_test.cpp ../project/small_project.cpp ../project/team.cpp)
if(WIN32)
  target_sources(platforms_tests PRIVATE windows_test.cpp)
endif()
target_link_libraries(platforms_tests PRIVATE
  meshkiln_project meshkiln_dep::meshoptimizer meshkiln_dep::zstd)
add_dependencies(platforms_tests meshkiln_cli)

add_test(NAME portable_code COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/portable_code.py ${PROJECT_SOURCE_DIR})
if(WIN32 AND CMAKE_CROSSCOMPILING)
  add_test(NAME console COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/console.py
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:meshkiln_cli>)
endif()

# The command, for scripts that take its path. An emulator reports a crash as some other status.
if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/emulated CONTENT "#!/bin/sh
${emulator} '$<TARGET_FILE:meshkiln_cli>' \"$@\"
status=$?
[ $status -le 2 ] || kill -s ABRT $$
exit $status
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()
