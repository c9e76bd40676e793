# Every library that meshkiln uses. cmake/dependencies.cmake says which part uses which.
#
# To find the system's (cmake/find.cmake):
#   HEADER, IN     a header, and the folder below include/ that it may lie in
#   HAS            text that the header lacks if the release is too old
#   LIBRARY        the files to link; a row without any is used as headers only
#   FLAGS          what to compile with, if those are shared libraries
#   PROGRAM        a tool that must come with it
#   PACKAGE        its CMake package, and the TARGETS that this or a parent project may define
#   NEEDS          the rows that it builds on
#   DEB            its Debian package
# To fetch it otherwise (cmake/fetched):
#   VERSION, URL   the pinned release; @ in the URL stands for the version
#   STAND_IN       Debian's source package of the same release, or its installed headers
#
# Whatever writes stored bytes is pinned to Debian 12's release, so that all builds write the same.
# Decoders with known vulnerabilities in that release are pinned to Debian 13's.

set(github https://github.com)
set(tags archive/refs/tags)

meshkiln_library(expected HEADER tl/expected.hpp PACKAGE tl-expected TARGETS tl::expected
  DEB libexpected-dev STAND_IN /usr/include/tl
  VERSION 1.0.0 URL ${github}/TartanLlama/expected/${tags}/v@.tar.gz)
meshkiln_library(fmt HEADER fmt/core.h
  DEB libfmt-dev STAND_IN fmtlib/bookworm
  VERSION 9.1.0 URL ${github}/fmtlib/fmt/${tags}/@.tar.gz)
meshkiln_library(fast_float HEADER fast_float/fast_float.h
  PACKAGE FastFloat TARGETS FastFloat::fast_float
  DEB libfast-float-dev STAND_IN fast-float/bookworm
  VERSION 3.9.0 URL ${github}/fastfloat/fast_float/${tags}/v@.tar.gz)
meshkiln_library(glm HEADER glm/glm.hpp PACKAGE glm TARGETS glm::glm-header-only glm::glm
  DEB libglm-dev STAND_IN glm/bookworm
  VERSION 0.9.9.8 URL ${github}/g-truc/glm/${tags}/@.tar.gz)
meshkiln_library(json HEADER nlohmann/json.hpp
  PACKAGE nlohmann_json TARGETS nlohmann_json::nlohmann_json
  DEB nlohmann-json3-dev STAND_IN nlohmann-json3/bookworm
  VERSION 3.11.2 URL ${github}/nlohmann/json/${tags}/v@.tar.gz)
meshkiln_library(flatbuffers HEADER flatbuffers/flatbuffers.h PROGRAM flatc
  DEB libflatbuffers-dev flatbuffers-compiler STAND_IN flatbuffers/bookworm
  VERSION 2.0.8 URL ${github}/google/flatbuffers/${tags}/v@.tar.gz)
meshkiln_library(protozero HEADER protozero/pbf_reader.hpp
  DEB libprotozero-dev STAND_IN /usr/include/protozero
  VERSION 1.7.1 URL ${github}/mapbox/protozero/${tags}/v@.tar.gz)
meshkiln_library(cli11 HEADER CLI/CLI.hpp PACKAGE CLI11 TARGETS CLI11::CLI11
  DEB libcli11-dev STAND_IN cli11/bookworm
  VERSION 2.1.2 URL ${github}/CLIUtils/CLI11/${tags}/v@.tar.gz)

meshkiln_library(xxhash HEADER xxhash.h LIBRARY xxhash PACKAGE xxHash TARGETS xxHash::xxhash
  DEB libxxhash-dev STAND_IN xxhash/bookworm
  VERSION 0.8.1 URL ${github}/Cyan4973/xxHash/${tags}/v@.tar.gz)
meshkiln_library(utf8proc HEADER utf8proc.h LIBRARY utf8proc
  PACKAGE utf8proc TARGETS utf8proc::utf8proc
  DEB libutf8proc-dev STAND_IN utf8proc/bookworm
  VERSION 2.8.0 URL ${github}/JuliaStrings/utf8proc/${tags}/v@.tar.gz)
meshkiln_library(pugixml LIBRARY pugixml PACKAGE pugixml TARGETS pugixml::pugixml
  DEB libpugixml-dev STAND_IN pugixml/bookworm
  VERSION 1.13 URL ${github}/zeux/pugixml/${tags}/v@.tar.gz)

meshkiln_library(libdeflate HEADER libdeflate.h LIBRARY deflate
  PACKAGE libdeflate TARGETS libdeflate::libdeflate_shared libdeflate::libdeflate_static
  DEB libdeflate-dev STAND_IN libdeflate/bookworm
  VERSION 1.14 URL ${github}/ebiggers/libdeflate/${tags}/v@.tar.gz)
meshkiln_library(lz4 HEADER lz4.h LIBRARY lz4
  PACKAGE lz4 TARGETS lz4::lz4 LZ4::lz4_shared LZ4::lz4_static
  DEB liblz4-dev STAND_IN lz4/bookworm
  VERSION 1.9.4 URL ${github}/lz4/lz4/${tags}/v@.tar.gz)
meshkiln_library(zstd HEADER zstd.h LIBRARY zstd
  PACKAGE zstd TARGETS zstd::libzstd zstd::libzstd_shared zstd::libzstd_static
  DEB libzstd-dev STAND_IN libzstd/bookworm
  VERSION 1.5.4 URL ${github}/facebook/zstd/${tags}/v@.tar.gz)
meshkiln_library(zlib HEADER zlib.h LIBRARY z PACKAGE ZLIB TARGETS ZLIB::ZLIB
  DEB zlib1g-dev STAND_IN zlib/trixie
  VERSION 1.3.1 URL ${github}/madler/zlib/${tags}/v@.tar.gz)

meshkiln_library(meshoptimizer LIBRARY meshoptimizer
  PACKAGE meshoptimizer TARGETS meshoptimizer::meshoptimizer
  DEB libmeshoptimizer-dev STAND_IN meshoptimizer/bookworm
  VERSION 0.18 URL ${github}/zeux/meshoptimizer/${tags}/v@.tar.gz)
meshkiln_library(draco HEADER draco/compression/decode.h LIBRARY draco
  PACKAGE draco TARGETS draco::draco
  DEB libdraco-dev STAND_IN draco/bookworm
  VERSION 1.5.5 URL ${github}/google/draco/${tags}/@.tar.gz)
meshkiln_library(qhull HEADER libqhull_r/libqhull_r.h LIBRARY qhull_r
  PACKAGE Qhull TARGETS Qhull::qhull_r Qhull::qhullstatic_r
  DEB libqhull-dev STAND_IN qhull/bookworm
  VERSION 2020.2 URL ${github}/qhull/qhull/${tags}/@.tar.gz)

meshkiln_library(astcenc HEADER astcenc.h LIBRARY astcenc FLAGS -DASTCENC_DYNAMIC_LIBRARY
  DEB libastcenc-dev STAND_IN astc-encoder/trixie
  VERSION 5.2.0 URL ${github}/ARM-software/astc-encoder/${tags}/@.tar.gz)
meshkiln_library(imath HEADER half.h IN Imath LIBRARY Imath PACKAGE Imath TARGETS Imath::Imath
  DEB libimath-dev STAND_IN imath/bookworm
  VERSION 3.1.6 URL ${github}/AcademySoftwareFoundation/Imath/${tags}/v@.tar.gz)
meshkiln_library(openexr HEADER ImfIO.h IN OpenEXR HAS uint64_t LIBRARY OpenEXR IlmThread Iex
  FLAGS -pthread NEEDS imath zlib PACKAGE OpenEXR TARGETS OpenEXR::OpenEXR
  DEB libopenexr-dev STAND_IN openexr/trixie
  VERSION 3.1.13 URL ${github}/AcademySoftwareFoundation/openexr/${tags}/v@.tar.gz)
meshkiln_library(spng HEADER spng.h LIBRARY spng NEEDS zlib
  PACKAGE SPNG TARGETS spng::spng spng::spng_static
  DEB libspng-dev STAND_IN libspng/bookworm
  VERSION 0.7.3 URL ${github}/randy408/libspng/${tags}/v@.tar.gz)
meshkiln_library(stb HEADER stb_image.h IN stb LIBRARY stb
  DEB libstb-dev STAND_IN libstb/trixie
  VERSION 5c20573 URL ${github}/nothings/stb/archive/@.tar.gz)
meshkiln_library(turbojpeg HEADER turbojpeg.h LIBRARY turbojpeg
  PACKAGE libjpeg-turbo TARGETS libjpeg-turbo::turbojpeg libjpeg-turbo::turbojpeg-static
  DEB libturbojpeg0-dev STAND_IN libjpeg-turbo/bookworm
  VERSION 2.1.5 URL ${github}/libjpeg-turbo/libjpeg-turbo/${tags}/@.tar.gz)
meshkiln_library(webp HEADER webp/decode.h LIBRARY webp PACKAGE WebP TARGETS WebP::webp
  DEB libwebp-dev STAND_IN libwebp/trixie
  VERSION 1.5.0 URL ${github}/webmproject/libwebp/${tags}/v@.tar.gz)
meshkiln_library(tiff HEADER tiffio.h HAS TIFFOpenOptionsAlloc LIBRARY tiff
  NEEDS jpeg webp zlib zstd PACKAGE TIFF TARGETS TIFF::TIFF
  DEB libtiff-dev STAND_IN tiff/trixie
  VERSION 4.7.0 URL https://gitlab.com/libtiff/libtiff/-/archive/v@/libtiff-v@.tar.gz)

meshkiln_library(gtest LIBRARY gmock_main gmock gtest PACKAGE GTest TARGETS GTest::gmock_main
  DEB libgmock-dev STAND_IN googletest/bookworm
  VERSION 1.12.1 URL ${github}/google/googletest/${tags}/release-@.tar.gz)
meshkiln_library(rapidcheck LIBRARY rapidcheck PACKAGE rapidcheck TARGETS rapidcheck
  DEB librapidcheck-dev STAND_IN rapidcheck/trixie
  VERSION a5724ea URL ${github}/emil-e/rapidcheck/archive/@.tar.gz)

# These are never fetched. A fetched turbojpeg holds jpeg too.
meshkiln_library(jpeg HEADER jpeglib.h LIBRARY jpeg PACKAGE JPEG TARGETS JPEG::JPEG DEB libjpeg-dev)
meshkiln_library(assimp HEADER assimp/material.h HAS AI_MATKEY_EMISSIVE_INTENSITY LIBRARY assimp
  PACKAGE assimp TARGETS assimp::assimp DEB libassimp-dev)
meshkiln_library(curl HEADER curl/curl.h DEB libcurl4-openssl-dev)
meshkiln_library(openssl HEADER openssl/opensslv.h HAS OPENSSL_VERSION_MAJOR DEB libssl-dev)
meshkiln_library(threads PACKAGE Threads TARGETS Threads::Threads)
meshkiln_library(iconv LIBRARY iconv PACKAGE Iconv TARGETS Iconv::Iconv)
