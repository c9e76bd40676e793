# The extension module of the wheel. pyproject.toml configures this; see docs/python.md.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule
  NumPy)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS ${sources})
meshkiln_configure_target(_core)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(_core SYSTEM PRIVATE ${Python_NumPy_INCLUDE_DIRS})
target_link_libraries(_core PRIVATE meshkiln_project)
meshkiln_export_only(_core PyInit__core)

# The stub's writer imports the modules that types come from. These hide an installed meshkiln.
foreach(module IN ITEMS __init__ diagnostics)
  file(CONFIGURE OUTPUT meshkiln/${module}.py CONTENT "")
endforeach()
nanobind_add_stub(_core_stub MODULE _core OUTPUT _core.pyi DEPENDS _core
  PYTHON_PATH $<TARGET_FILE_DIR:_core>)

install(TARGETS _core LIBRARY DESTINATION meshkiln COMPONENT python)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION meshkiln COMPONENT python)

add_custom_target(meshkiln_python_parts)
add_dependencies(meshkiln_python_parts _core_stub)
# The command looks for the other two beside itself.
foreach(program IN ITEMS meshkiln_cli meshkiln_assimp_worker meshkiln_view)
  if(TARGET ${program})
    add_dependencies(meshkiln_python_parts ${program})
    install(TARGETS ${program} RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  endif()
endforeach()
