set(system posix)
if(WIN32)
  set(system windows)
  target_sources(meshkiln_core PRIVATE windows/system.cpp)
endif()

target_sources(meshkiln_core PRIVATE
  ${system}/encoding.cpp
  ${system}/files.cpp
  ${system}/library.cpp
  ${system}/machine.cpp
  ${system}/memory.cpp
  ${system}/process.cpp
  ${system}/stamps.cpp
  cgroup.cpp
  file_copy.cpp
  interrupt.cpp
  mapping.cpp
  shared.cpp)
target_link_libraries(meshkiln_core PRIVATE ${CMAKE_DL_LIBS})
