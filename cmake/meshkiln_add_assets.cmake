# meshkiln_add_assets(<target> <dir> [OUT <folder>] [PROFILE <name>] [OPTIONS <flag>...])
#
# Cooks each model below <dir> in a build step of its own, and merges the results into OUT, by
# default <target>.cooked in the current binary folder. PROFILE and OPTIONS go to each `meshkiln cook`.
#
# If <target> exists, it comes to depend on a new target <target>_assets. Otherwise it is created,
# and built by default. Either way its property MESHKILN_CATALOG is the path of the catalog.

cmake_policy(VERSION 3.25)

# The models and imported images below `dir`, relative to it, as a cook of it would find them.
# Excluded ones are among them: their steps give empty parts, and run again when the settings change.
function(_meshkiln_find_models result dir)
  string(REGEX REPLACE "([][*?])" "[\\1]" literal_dir "${dir}")
  set(patterns)
  foreach(extension IN ITEMS 3mf dae fbx glb gltf kmz obj ply stl usd usda usdc usdz vrm zae)
    string(REGEX MATCHALL "." letters ${extension})
    set(pattern "${literal_dir}/*.")
    foreach(letter IN LISTS letters)
      string(TOUPPER ${letter} capital)
      string(APPEND pattern "[${letter}${capital}]")
    endforeach()
    list(APPEND patterns "${pattern}" "${pattern}.[gG][zZ]")
  endforeach()
  file(GLOB_RECURSE models RELATIVE "${dir}" CONFIGURE_DEPENDS ${patterns})
  # A file in a format of the bridge to Assimp is a source once it has been imported, and so is
  # an image whose sidecar gives it a use.
  file(GLOB_RECURSE others RELATIVE "${dir}" CONFIGURE_DEPENDS "${literal_dir}/*.meta.json")
  list(TRANSFORM others REPLACE "\\.meta\\.json$" "")
  list(REMOVE_ITEM others "" ${models})
  foreach(other IN LISTS others)
    set(sidecar "${dir}/${other}.meta.json")
    file(READ "${sidecar}" text)
    string(JSON use ERROR_VARIABLE absent GET "${text}" settings use)
    # An edit can add or remove the use. CMake does not escape every name for the build tool.
    if(sidecar MATCHES "^([A-Za-z]:)?[-+A-Za-z0-9_./ ]+$")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${sidecar}")
    endif()
    if(use OR text MATCHES "\"importer\": *\"assimp\"")
      string(REGEX REPLACE "([][*?])" "[\\1]" literal "${other}")
      file(GLOB present RELATIVE "${dir}" CONFIGURE_DEPENDS "${literal_dir}/${literal}")
      list(APPEND models ${present})
    endif()
  endforeach()
  list(FILTER models EXCLUDE REGEX "(^|/)\\.")
  set(${result} "${models}" PARENT_SCOPE)
endfunction()

function(meshkiln_add_assets target dir)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "OUT;PROFILE" "OPTIONS")
  get_filename_component(dir "${dir}" ABSOLUTE)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "meshkiln_add_assets: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT IS_DIRECTORY "${dir}")
    message(FATAL_ERROR "meshkiln_add_assets: ${dir} is not a folder")
  elseif(NOT TARGET meshkiln::cli)
    message(FATAL_ERROR "meshkiln_add_assets needs the command: set MESHKILN_BUILD_CLI to ON")
  endif()
  if(DEFINED arg_PROFILE)
    list(APPEND arg_OPTIONS --profile "${arg_PROFILE}")
  endif()
  if(NOT DEFINED arg_OUT)
    set(arg_OUT "${target}.cooked")
  endif()
  get_filename_component(out "${arg_OUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(work "${CMAKE_CURRENT_BINARY_DIR}/${target}.parts")

  _meshkiln_find_models(models "${dir}")
  set(catalogs)
  set(listing "")
  foreach(model IN LISTS models)
    # Not every name of a model can be that of a build step's output.
    string(MD5 name "${model}")
    set(part "${work}/${name}")
    # --out is relative, so that the depfile's target is plain whatever the build folder is called.
    add_custom_command(
      OUTPUT "${part}/catalog.json"
      COMMAND meshkiln::cli cook "${dir}/${model}" --project "${dir}"
              --out "${target}.parts/${name}" --depfile "${part}/inputs.d" ${arg_OPTIONS}
      DEPENDS meshkiln::cli
      DEPFILE "${part}/inputs.d"
      COMMENT "Cooking ${model}"
      VERBATIM)
    list(APPEND catalogs "${part}/catalog.json")
    string(APPEND listing "${part}\n")
  endforeach()

  set(owner ${target})
  if(TARGET ${target})
    set(owner ${target}_assets)
  endif()
  # CMake's Makefiles add each depfile to a record of the earlier ones, so an input that is gone would
  # run its step in every build. Without that record, they read the depfiles afresh.
  set(forget_old_inputs)
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(forget_old_inputs
      COMMAND "${CMAKE_COMMAND}" -E rm -f "CMakeFiles/${owner}.dir/compiler_depend.internal")
  endif()

  # A command line could not hold thousands of parts. The file changes only when the list does.
  file(GENERATE OUTPUT "${work}/list.txt" CONTENT "${listing}")
  add_custom_command(
    OUTPUT "${out}/catalog.json"
    ${forget_old_inputs}
    COMMAND meshkiln::cli merge --list "${work}/list.txt" --out "${out}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${out}/catalog.json"
    DEPENDS meshkiln::cli "${work}/list.txt" ${catalogs}
    COMMENT "Merging the assets of ${target}"
    VERBATIM)

  if(TARGET ${target})
    add_custom_target(${owner} DEPENDS "${out}/catalog.json")
    add_dependencies(${target} ${owner})
  else()
    add_custom_target(${target} ALL DEPENDS "${out}/catalog.json")
  endif()
  set_target_properties(${target} PROPERTIES MESHKILN_CATALOG "${out}/catalog.json")
endfunction()
