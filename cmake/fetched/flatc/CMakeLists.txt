# flatc for C++ alone, from the sources in FLATBUFFERS. It is a project of its own so that a cross
# build can compile it for the machine that builds.
cmake_minimum_required(VERSION 3.25)
project(meshkiln_flatc LANGUAGES CXX)

set(files code_generators.cpp idl_gen_cpp.cpp idl_parser.cpp util.cpp)
list(TRANSFORM files PREPEND ${FLATBUFFERS}/src/)
add_executable(meshkiln_flatc main.cpp ${files})
target_include_directories(meshkiln_flatc PRIVATE ${FLATBUFFERS}/include)
target_compile_features(meshkiln_flatc PRIVATE cxx_std_17)
target_compile_options(meshkiln_flatc PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0 -w>)
# The generator expression keeps the name of the configuration out of the path.
set_target_properties(meshkiln_flatc PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>
  UNITY_BUILD ON)
