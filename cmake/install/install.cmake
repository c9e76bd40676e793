# The install rules, with the files by which CMake and pkg-config find what was installed.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/meshkiln)
set(generated ${PROJECT_BINARY_DIR}/package)
get_property(parts GLOBAL PROPERTY MESHKILN_PARTS)

# Relative to the file, so that the tarball works wherever it is unpacked.
foreach(folder IN ITEMS LIBDIR INCLUDEDIR)
  file(RELATIVE_PATH relative_${folder} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
    ${CMAKE_INSTALL_FULL_${folder}})
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/install_libraries.cmake)

set(component_needs "")
foreach(part IN LISTS parts)
  meshkiln_archive_of(archive ${part})
  set(target ${archive})
  if(meshkiln_is_shared)
    # A shared library brings its own dependencies.
    set(target ${archive}_shared)
    set(meshkiln_${part}_libraries "")
  endif()
  meshkiln_describe_libraries(${part})
  install(TARGETS ${target} EXPORT meshkiln-${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT meshkiln-${part} NAMESPACE meshkiln:: DESTINATION ${package_folder})

  get_target_property(lower_parts ${target} MESHKILN_BUILDS_ON)
  set(required "")
  foreach(lower IN LISTS lower_parts)
    meshkiln_archive_of(lower ${lower})
    string(APPEND required " ${lower} = ${meshkiln_VERSION}")
  endforeach()
  string(REPLACE _ - required "${required}")
  string(REPLACE _ - module ${archive})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/meshkiln.pc.in ${generated}/${module}.pc @ONLY)
  install(FILES ${generated}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

  string(APPEND component_needs "  set(needs_${part} PARTS ${lower_parts} LIBRARIES ${system})\n")
endforeach()
meshkiln_install_fetched()
string(REPLACE ";" " " component_needs "${component_needs}")

install(DIRECTORY include/meshkiln TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/meshkiln)

get_property(c_libraries GLOBAL PROPERTY MESHKILN_C_LIBRARIES)
foreach(name IN LISTS c_libraries)
  install(TARGETS meshkiln_${name} EXPORT meshkiln-${name}
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT meshkiln-${name} NAMESPACE meshkiln:: DESTINATION ${package_folder})
  string(REPLACE _ - module meshkiln_${name})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/meshkiln-c.pc.in ${generated}/${module}.pc @ONLY)
  install(FILES ${generated}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

set(components ${parts} ${c_libraries})
if(MESHKILN_BUILD_CLI)
  list(APPEND components cli)
  install(TARGETS meshkiln_cli EXPORT meshkiln-cli)
  install(EXPORT meshkiln-cli NAMESPACE meshkiln:: DESTINATION ${package_folder})
  # The command looks for these beside itself.
  foreach(program IN ITEMS meshkiln_assimp_worker meshkiln_view)
    if(TARGET ${program})
      install(TARGETS ${program})
    endif()
  endforeach()

  function(meshkiln_install_completion shell folder name)
    install(FILES src/cli/completion/meshkiln.${shell}
      DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
  endfunction()
  meshkiln_install_completion(bash bash-completion/completions meshkiln)
  meshkiln_install_completion(fish fish/vendor_completions.d meshkiln.fish)
  meshkiln_install_completion(zsh zsh/site-functions _meshkiln)
  # Under /usr, Debian's zsh looks only here.
  meshkiln_install_completion(zsh zsh/vendor-completions _meshkiln)
endif()

set(compatibility SameMajorVersion)
if(meshkiln_VERSION VERSION_LESS 1)
  set(compatibility SameMinorVersion)
endif()
write_basic_package_version_file(${generated}/meshkiln-config-version.cmake
  VERSION ${meshkiln_VERSION} COMPATIBILITY ${compatibility})
configure_file(${CMAKE_CURRENT_LIST_DIR}/meshkiln-config.cmake.in
  ${generated}/meshkiln-config.cmake @ONLY)
file(GLOB user_modules CONFIGURE_DEPENDS cmake/meshkiln_*.cmake)
install(FILES ${generated}/meshkiln-config.cmake ${generated}/meshkiln-config-version.cmake
  ${user_modules} cmake/find.cmake cmake/libraries.cmake DESTINATION ${package_folder})
