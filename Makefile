# Thin wrappers over the CMake presets. Each installs the Debian packages that it lacks.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CASES ?= ../shared/conformance
TARGET ?= obj
MINUTES ?= 10
MESHKILN := build/release/meshkiln
WITH_WINE := tests/platforms/with-wine
REFERENCES := tests/reference/node_modules/.package-lock.json

build_preset = cmake --preset $(1) $(2) --log-level=NOTICE && cmake --build --preset $(1) -j $(JOBS)
tracked = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
scripts = $(shell grep -l '^.!.*$(1)' $(call tracked,.ci tools bench fuzz/run tests/python/run tests/conformance tests/install tests/platforms))
CXX_FILES = $(call tracked,'*.cpp' '*.hpp' '*.c' '*.h')
PYTHON_FILES = $(sort $(call tracked,'*.py') $(call scripts,python))
# `make python` checks the types of these, in the environment that has what they import.
NEED_WHEEL = python/% tests/python/% bench/python_speed.py

define run_demo
$(1) convert samples/kiln.obj $(2)/kiln.glb
$(1) inspect $(2)/kiln.glb
$(1) cook samples --out $(2)/cooked
$(1) verify --project samples --catalog $(2)/cooked/catalog.json
endef

.PHONY: python all demo test sanitize tsan bench lint format conformance assimp-models dev test-packages clean
.PHONY: api package check-all check-install check-fetch check-current check-fresh
.PHONY: sanitize-build sanitize-conformance fuzz coverage stand-in-sources windows-packages arm64-packages
.PHONY: package-linux package-windows check-windows check-windows-quick check-arm64 check-libcxx
.NOTPARALLEL:

all:
	@tools/install-packages build viewer
	$(call build_preset,release)

demo: all
	$(call run_demo,$(MESHKILN),build/demo)

test: dev
	ctest --preset dev -j $(JOBS)

sanitize: sanitize-build
	ctest --preset sanitize -j $(JOBS)

sanitize-conformance: sanitize-build
	@tools/install-packages judge
	ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 \
	  tests/conformance/run build/sanitize/meshkiln $(CASES) --no-memory-cap

fuzz: sanitize-build
	fuzz/run $(TARGET) $(MINUTES)

coverage: sanitize-build
	fuzz/coverage.py

sanitize-build: $(REFERENCES)
	@tools/install-packages sanitize
	$(call build_preset,sanitize)

tsan: $(REFERENCES)
	@tools/install-packages sanitize
	$(call build_preset,tsan)
	ctest --preset tsan

bench:
	@tools/install-packages build bench
	$(call build_preset,release,-DMESHKILN_BUILD_BENCH=ON)

lint: dev
	@tools/install-packages lint
	@clang-format --dry-run --Werror $(CXX_FILES)
	@flake8 $(PYTHON_FILES)
	@mypy --scripts-are-modules $(filter-out $(NEED_WHEEL),$(PYTHON_FILES))
	@shellcheck $(call scripts,bash) $(call tracked,'*.bash')
	tools/tidy.py build/dev

format:
	@tools/install-packages lint
	@clang-format -i $(CXX_FILES)

python: build/python-env
	@tools/install-packages build lint
	tests/python/run $<

api:
	@tools/install-packages api
	@mkdir -p build
	doxygen docs/Doxyfile
	@echo "wrote build/api/index.html"

conformance: all $(REFERENCES)
	@tools/install-packages judge
	tests/conformance/run $(MESHKILN) $(CASES)

assimp-models: all $(REFERENCES)
	@tools/install-packages models
	tests/conformance/assimp-models $(MESHKILN)

package: package-linux package-windows

package-linux: all
	@tools/install-packages package
	rm -rf build/package
	cpack --config build/release/CPackConfig.cmake -B build/package

package-windows: windows-packages
	$(call build_preset,windows,-DMESHKILN_BUILD_TESTS=OFF)
	cpack --config build/windows/CPackConfig.cmake -G ZIP -B build/package

check-all: demo test lint api python sanitize tsan check-install check-fetch check-windows check-arm64 \
  check-libcxx check-current check-fresh

check-fresh:
	@tools/install-packages build fresh
	$(if $(filter 0,$(shell id -u)),,sudo --preserve-env) tests/install/fresh-debian

check-install: package-linux
	tests/install/run

check-fetch: stand-in-sources
	@tools/install-packages package
	tests/install/run fetched

check-windows: package-windows $(REFERENCES)
	@tools/install-packages judge
	$(call build_preset,windows)
	$(WITH_WINE) ctest --preset windows -j $(JOBS)
	$(WITH_WINE) tests/platforms/check-zip build/package/meshkiln-*-Windows-*.zip
	$(if $(wildcard $(CASES)),$(WITH_WINE) tests/conformance/run build/windows/emulated/meshkiln $(CASES) --no-memory-cap)

check-windows-quick: windows-packages
	$(call build_preset,windows-quick)
	$(WITH_WINE) ctest --preset windows-quick -j $(JOBS)

check-arm64: arm64-packages $(REFERENCES)
	@tools/install-packages judge
	$(call build_preset,arm64)
	ctest --preset arm64 -j $(JOBS)
	rm -rf build/arm64/demo
	$(call run_demo,build/arm64/emulated/meshkiln,build/arm64/demo)
	$(if $(wildcard $(CASES)),tests/conformance/run build/arm64/emulated/meshkiln $(CASES) --no-memory-cap)

check-libcxx: stand-in-sources $(REFERENCES) build/libcxx-root
	@tools/install-packages current
	$(call build_preset,libcxx)
	ctest --preset libcxx -j $(JOBS)

# Installing these would remove any other libc++.
build/libcxx-root:
	tools/unpack-packages $@ amd64 libc++-19-dev libc++1-19 libc++abi-19-dev libc++abi1-19 \
	  libunwind-19-dev libunwind-19

check-current: $(REFERENCES) build/conda-forge
	@tools/install-packages current
	build/conda-forge/bin/actionlint
	$(call build_preset,current)
	ctest --preset current -j $(JOBS)

build/conda-forge: tools/conda-packages.txt
build/python-env: tools/python-packages.txt
build/conda-forge build/python-env:
	@command -v micromamba >/dev/null || { echo "This needs micromamba on PATH."; exit 1; }
	micromamba create --quiet --yes --prefix "$(CURDIR)/$@" --override-channels --channel conda-forge --file $<
	@touch $@

dev: $(REFERENCES)
	$(call build_preset,dev)

test-packages:
	@tools/install-packages build viewer bench test

stand-in-sources:
	@tools/install-packages build sources
	@tools/stand-in-sources

windows-packages: stand-in-sources
	@tools/install-packages windows

arm64-packages:
	@tools/install-packages build arm64
	@tools/arm64-sysroot

$(REFERENCES): tests/reference/package-lock.json | test-packages
	npm ci --prefix tests/reference --no-audit --no-fund

clean:
	rm -rf build
