# Compiles meshkiln::core with a cross compiler, and links all of it. Its dependencies are taken as
# headers from this machine, without the machine's C library, which lies in the same folder.
cmake_minimum_required(VERSION 3.25)
project(cross LANGUAGES CXX)

function(borrow_headers package target folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/borrowed)
  file(CREATE_LINK /usr/include/${folder} ${PROJECT_BINARY_DIR}/borrowed/${folder} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${PROJECT_BINARY_DIR}/borrowed)
  string(TOLOWER ${package} package)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
endfunction()

borrow_headers(fmt fmt::fmt-header-only fmt)
borrow_headers(tl-expected tl::expected tl)
borrow_headers(FastFloat FastFloat::fast_float fast_float)
borrow_headers(glm glm::glm glm)
borrow_headers(nlohmann_json nlohmann_json::nlohmann_json nlohmann)

set(MESHKILN_IMPORT OFF)
set(MESHKILN_RUNTIME OFF)
set(MESHKILN_PRECOMPILE ON)
set(MESHKILN_WERROR ON)
add_subdirectory(../../.. meshkiln)

add_executable(whole_core whole_core.cpp)
target_link_libraries(whole_core PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,meshkiln::core>)
