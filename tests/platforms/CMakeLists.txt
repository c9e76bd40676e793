meshkiln_add_tests(platforms
  disks_test.cpp same_bytes_test.cpp ../project/small_project.cpp ../project/team.cpp)
if(WIN32)
  target_sources(platforms_tests PRIVATE windows_test.cpp)
endif()
target_link_libraries(platforms_tests PRIVATE
  meshkiln_project meshkiln_dep::meshoptimizer meshkiln_dep::zstd)
add_dependencies(platforms_tests meshkiln_cli)
if(MESHKILN_SYSTEM_LIBRARIES AND NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_definitions(platforms_tests PRIVATE MESHKILN_LIBRARIES_MAY_FUSE)
endif()

add_test(NAME portable_code COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/portable_code.py ${PROJECT_SOURCE_DIR})
if(WIN32 AND CMAKE_CROSSCOMPILING)
  add_test(NAME console COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/console.py
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:meshkiln_cli>)
endif()

# A script in the folder "emulated" that runs `target`, for scripts and tests that take its path.
function(meshkiln_emulate target name)
  set(words ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}>)
  list(POP_FRONT words program)
  # Some tests change PATH.
  find_program(emulator ${program} REQUIRED NO_CACHE)
  list(JOIN words "' '" arguments)
  set(script "'${emulator}' '${arguments}' \"$@\"")
  if(WIN32)
    # Wine reports a crash as some other status.
    string(APPEND script "\nstatus=$?\n[ $status -le 2 ] || kill -s ABRT $$\nexit $status")
  else()
    string(PREPEND script "exec ")
  endif()
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/emulated/${name} CONTENT "#!/bin/sh\n${script}\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

if(CMAKE_CROSSCOMPILING_EMULATOR)
  meshkiln_emulate(meshkiln_cli meshkiln)
  meshkiln_emulate(greet tests/support/greet)
endif()
