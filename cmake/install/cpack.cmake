# A .deb and a tarball of all that is installed.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_VERSION ${meshkiln_VERSION})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${meshkiln_DESCRIPTION})
set(CPACK_PACKAGE_DESCRIPTION "\
A C++20 library and command that reads OBJ, glTF, FBX, USD, COLLADA, 3MF, STL and PLY,
cooks folders of models into packs, and loads those at run time.")
set(CPACK_PACKAGE_CONTACT "The meshkiln authors")
set(CPACK_PACKAGE_FILE_NAME
  meshkiln-${meshkiln_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

# dpkg-shlibdeps adds what the programs load. These are what a program that links the package needs.
set(debs ${linked_debs})
list(REMOVE_DUPLICATES debs)
list(SORT debs)
list(JOIN debs ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# These are loaded only when their feature is used.
set(debs "")
if(meshkiln_has_remote_cache)
  list(APPEND debs ca-certificates libcurl4 libssl3)
endif()
if(TARGET meshkiln_view)
  list(APPEND debs libegl1 libgl1 libgl1-mesa-dri)
endif()
list(JOIN debs ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)

include(CPack)
