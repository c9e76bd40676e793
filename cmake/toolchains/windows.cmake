# Windows on x86-64, from Linux with MinGW. Programs need no DLL of the compiler, and run in Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# GNU's ar and ld 2.40 take minutes over an object with many inline functions.
set(llvm /usr/lib/llvm-14/bin)
set(CMAKE_AR ${llvm}/llvm-ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${llvm}/llvm-ranlib CACHE FILEPATH "")
set(CMAKE_OBJDUMP ${llvm}/llvm-objdump CACHE FILEPATH "")
set(CMAKE_OBJCOPY ${llvm}/llvm-objcopy CACHE FILEPATH "")
set(CMAKE_NM ${llvm}/llvm-nm CACHE FILEPATH "")
# This GCC ignores -fuse-ld.
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "-static -fno-use-linker-plugin \"-specs=${CMAKE_CURRENT_LIST_DIR}/lld.specs\"")
set(CMAKE_SHARED_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
