target_sources(meshkiln_project PRIVATE
  action_result.cpp
  cache.cpp
  connection.cpp
  folder_store.cpp)

if(NOT MESHKILN_REMOTE_CACHE)
  message(STATUS "meshkiln: the remote cache is left out, since MESHKILN_REMOTE_CACHE is off")
endif()
if(NOT meshkiln_has_remote_cache)
  target_sources(meshkiln_project PRIVATE http_off.cpp)
  return()
endif()

# Only the headers of libcurl and libcrypto are used here: http_libraries.hpp says why.
set(http_sources http_libraries.cpp http_store.cpp url.cpp)
target_sources(meshkiln_project PRIVATE ${http_sources})
set_source_files_properties(${http_sources} TARGET_DIRECTORY meshkiln_project
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
