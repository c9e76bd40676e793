# The rest of this folder is run by `make check-install`.
if(NOT meshkiln_is_shared OR MSVC)
  return()
endif()

get_property(parts GLOBAL PROPERTY MESHKILN_PARTS)
foreach(part IN LISTS parts)
  meshkiln_archive_of(archive ${part})
  add_test(NAME exports_of_${part}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.py ${PROJECT_SOURCE_DIR}/include
      $<TARGET_FILE:${archive}_shared> $<TARGET_FILE:${archive}> ${CMAKE_NM} ${CMAKE_OBJDUMP})
endforeach()
