# Clang with the standard library of macOS and Android, which `make check-libcxx` unpacks.
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/libcxx-root/usr/lib/llvm-19)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
# As with MSVC, iterators of arrays and string views are classes, and simd/lanes.hpp uses loops.
set(CMAKE_CXX_FLAGS_INIT "-nostdinc++ -isystem ${root}/include/c++/v1 -DMESHKILN_PLAIN_LANES \
-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-stdlib=libc++ -L${root}/lib -Wl,--disable-new-dtags,-rpath,${root}/lib")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT}")
