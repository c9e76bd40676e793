# What to compile of each pinned image codec, and the settings for its configuration headers.

function(meshkiln_build_astcenc)
  # It takes SSE2 or NEON by the compiler's macros, and gives the same bytes with either.
  meshkiln_archive(FILES Source/astcenc_*.cpp INCLUDE Source)
endfunction()

function(meshkiln_build_spng)
  meshkiln_archive(FILES spng/spng.c INCLUDE spng DEFINE SPNG_STATIC)
endfunction()

function(meshkiln_build_stb)
  set(files "")
  foreach(part IN ITEMS dxt image image_write)
    string(TOUPPER ${part} macro)
    file(CONFIGURE OUTPUT ${generated}/${part}.c CONTENT
      "#include <string.h>\n#define STB_${macro}_IMPLEMENTATION\n#include <stb_${part}.h>\n")
    list(APPEND files ${generated}/${part}.c)
  endforeach()
  meshkiln_archive(FILES ${files} INCLUDE . PRIVATE STBI_NO_JPEG STBI_NO_PNG)
endfunction()

function(meshkiln_build_webp)
  meshkiln_archive(FILES src/dec/*.c src/dsp/*.c src/enc/*.c src/utils/*.c sharpyuv/*.c
    WITHOUT "_(mips|msa)" INCLUDE src)
  target_include_directories(${target} PRIVATE ${source})
endfunction()

# Sets each named variable to 1, for #cmakedefine.
macro(meshkiln_switch_on)
  foreach(switch IN ITEMS ${ARGN})
    set(${switch} 1)
  endforeach()
endmacro()

# Sets <prefix>MAJOR<suffix> and so on from the row's version.
macro(meshkiln_split_version major minor patch)
  string(REPLACE . ";" numbers ${row_VERSION})
  list(POP_FRONT numbers ${major} ${minor} ${patch})
endmacro()

# Without its SIMD code, which needs an assembler. The pixels are the same.
function(meshkiln_build_turbojpeg)
  meshkiln_switch_on(C_ARITH_CODING_SUPPORTED D_ARITH_CODING_SUPPORTED MEM_SRCDST_SUPPORTED)
  meshkiln_split_version(major minor patch)
  math(EXPR LIBJPEG_TURBO_VERSION_NUMBER "${major} * 1000000 + ${minor} * 1000 + ${patch}")
  set(VERSION ${row_VERSION})
  set(BUILD meshkiln)
  set(CMAKE_PROJECT_NAME libjpeg-turbo)
  set(COPYRIGHT_YEAR 1991-2023)
  set(JPEG_LIB_VERSION 62)
  set(BITS_IN_JSAMPLE 8)
  set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
  set(WITH_SIMD OFF)
  set(INLINE inline)
  set(THREAD_LOCAL _Thread_local)
  if(MSVC)
    set(THREAD_LOCAL "__declspec(thread)")
  endif()
  set(folder ${source})
  if(WIN32)
    set(folder ${source}/win)
  endif()
  configure_file(${folder}/jconfig.h.in ${generated}/jconfig.h)
  configure_file(${source}/jconfigint.h.in ${generated}/jconfigint.h)
  configure_file(${source}/jversion.h.in ${generated}/jversion.h)
  meshkiln_archive(FILES j*.c turbojpeg.c transupp.c rdbmp.c rdppm.c wrbmp.c wrppm.c
    WITHOUT "ext\\.c|565|jcstest|jpegtran|jstdhuff" INCLUDE . ${generated}
    PRIVATE BMP_SUPPORTED PPM_SUPPORTED)
endfunction()

# Without JBIG, LERC and LZMA, each of which would take another library.
function(meshkiln_build_tiff)
  foreach(codec IN ITEMS CCITT JPEG LOGLUV LZW MDI NEXT OJPEG PACKBITS PIXARLOG SUBIFD THUNDER WEBP
      ZIP ZSTD)
    set(${codec}_SUPPORT 1)
  endforeach()
  meshkiln_switch_on(CHECK_JPEG_YCBCR_SUBSAMPLING DEFAULT_EXTRASAMPLE_AS_ALPHA STRIPCHOP_DEFAULT
    HAVE_ASSERT_H HAVE_FCNTL_H HAVE_IEEEFP HAVE_SYS_TYPES_H)
  foreach(bits IN ITEMS 8 16 32 64)
    set(TIFF_INT${bits}_T int${bits}_t)
    set(TIFF_UINT${bits}_T uint${bits}_t)
  endforeach()
  math(EXPR bits "${CMAKE_SIZEOF_VOID_P} * 8")
  set(TIFF_SSIZE_T int${bits}_t)
  set(SIZEOF_SIZE_T ${CMAKE_SIZEOF_VOID_P})
  set(HOST_BIG_ENDIAN 0)
  set(STRIP_SIZE_DEFAULT 8192)
  set(TIFF_MAX_DIR_COUNT 1048576)
  set(LIBTIFF_VERSION ${row_VERSION})
  meshkiln_split_version(LIBTIFF_MAJOR_VERSION LIBTIFF_MINOR_VERSION LIBTIFF_MICRO_VERSION)
  file(STRINGS ${source}/RELEASE-DATE LIBTIFF_RELEASE_DATE)
  if(WIN32)
    meshkiln_switch_on(HAVE_IO_H USE_WIN32_FILEIO)
    set(other unix)
  else()
    meshkiln_switch_on(HAVE_FSEEKO HAVE_STRINGS_H HAVE_UNISTD_H)
    set(other win32)
  endif()
  foreach(header IN ITEMS tif_config.h tiffconf.h tiffvers.h)
    configure_file(${source}/libtiff/${header}.cmake.in ${generated}/${header})
  endforeach()
  meshkiln_archive(FILES libtiff/tif_*.c WITHOUT "_(${other}|jbig|jpeg_12|lerc|lzma)\\.c"
    INCLUDE ${generated} libtiff)
endfunction()

function(meshkiln_build_imath)
  meshkiln_switch_on(IMATH_HALF_USE_LOOKUP_TABLE IMATH_USE_NOEXCEPT)
  meshkiln_split_version(Imath_VERSION_MAJOR Imath_VERSION_MINOR Imath_VERSION_PATCH)
  set(IMATH_NAMESPACE_CUSTOM 0)
  set(IMATH_NAMESPACE Imath)
  set(IMATH_INTERNAL_NAMESPACE Imath_meshkiln)
  configure_file(${source}/config/ImathConfig.h.in ${generated}/ImathConfig.h)
  meshkiln_archive(UNITED src/Imath/half.cpp src/Imath/ImathFun.cpp INCLUDE src/Imath ${generated})
endfunction()

function(meshkiln_build_openexr)
  meshkiln_switch_on(OPENEXR_IMF_HAVE_COMPLETE_IOMANIP)
  meshkiln_split_version(OpenEXR_VERSION_MAJOR OpenEXR_VERSION_MINOR OpenEXR_VERSION_PATCH)
  foreach(part IN ITEMS Iex IlmThread)
    string(TOUPPER ${part} prefix)
    set(${prefix}_NAMESPACE_CUSTOM 0)
    set(${prefix}_NAMESPACE ${part})
    set(${prefix}_INTERNAL_NAMESPACE ${part}_meshkiln)
  endforeach()
  set(OPENEXR_NAMESPACE_CUSTOM 0)
  set(OPENEXR_IMF_NAMESPACE Imf)
  set(OPENEXR_INTERNAL_IMF_NAMESPACE Imf_meshkiln)
  # Its thread pool is not used, and each file is read by one thread.
  set(ILMTHREAD_THREADING_ENABLED OFF)
  foreach(header IN ITEMS IexConfig IexConfigInternal IlmThreadConfig OpenEXRConfig
      OpenEXRConfigInternal)
    configure_file(${source}/cmake/${header}.h.in ${generated}/${header}.h)
  endforeach()

  set(imf src/lib/OpenEXR/Imf)
  set(unused "MathFloat|Aces|Rgba|Lut|MultiView|TestFile|CheckFile|(Deep.*|Tiled|MultiPart)Output|OutputPart\\.")
  # The private names of these clash with those of the others.
  meshkiln_archive(WITHOUT ${unused}
    FILES ${imf}*ScanLineInputFile.cpp ${imf}*TiledInputFile.cpp ${imf}OutputFile.cpp
      ${imf}B44Compressor.cpp ${imf}DwaCompressor.cpp ${imf}Huf.cpp
    INCLUDE src/lib/OpenEXR src/lib/Iex src/lib/IlmThread ${generated})
  # These specialise templates that the others use.
  meshkiln_add_files(openexr_attributes ${unused} ${imf}*Attribute.cpp)
  meshkiln_add_files(openexr ${unused} src/lib/Iex/*Exc.cpp src/lib/IlmThread/*.cpp ${imf}*.cpp)
endfunction()
