# Tests on three systems, and attaches their packages to the release of a tag such as v0.2.0.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # Something must reap the processes that the tests orphan.
      options: --init
    steps:
      # Without git, the checkout would be no repository, and `make lint` would find no files.
      - run: apt-get update && apt-get install --yes ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: build/package/meshkiln*
          if-no-files-found: error

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: cmd
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: npm ci --prefix tests/reference --no-audit --no-fund
      - name: Build with MSVC, and test
        run: |
          set "vswhere=%ProgramFiles(x86)%\Microsoft Visual Studio\Installer\vswhere.exe"
          for /f "usebackq delims=" %%i in (`"%vswhere%" -latest -property installationPath`) do set "studio=%%i"
          call "%studio%\VC\Auxiliary\Build\vcvars64.bat" || exit /b 1
          cmake --preset msvc -DMESHKILN_BUILD_TESTS=ON && cmake --build --preset msvc && ctest --preset msvc -j 4
      - run: cpack --config build/msvc/CPackConfig.cmake -G ZIP -B build/package
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/package/meshkiln*
          if-no-files-found: error

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install bash fish
      - run: npm ci --prefix tests/reference --no-audit --no-fund
      - run: cmake --preset macos -DMESHKILN_BUILD_TESTS=ON
      - run: cmake --build --preset macos
      - run: ctest --preset macos -j 3
      - run: cpack --config build/macos/CPackConfig.cmake -G TGZ -B build/package
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/package/meshkiln*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packages
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" packages/*/* --verify-tag --notes 'See CHANGELOG.md.'
