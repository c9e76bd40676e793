# The same headers and libraries of MinGW, with Clang, which compiles in half of GCC's time.
include(${CMAKE_CURRENT_LIST_DIR}/windows.cmake)
set(gcc /usr/lib/gcc/x86_64-w64-mingw32/12-posix)
set(CMAKE_C_COMPILER clang-14)
set(CMAKE_CXX_COMPILER clang++-14)
set(CMAKE_C_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_CXX_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_CXX_FLAGS_INIT "-femulated-tls -nostdinc++ -isystem ${gcc}/include/c++ \
-isystem ${gcc}/include/c++/x86_64-w64-mingw32")
# Clang 14 inlines a member of std::type_info that the library also defines.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -fuse-ld=lld -L${gcc} -pthread -Wl,--allow-multiple-definition")
set(CMAKE_SHARED_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
