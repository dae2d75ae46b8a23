name: Build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

# With Bash, unlike PowerShell, a step fails at its first command that does.
defaults:
  run:
    shell: bash

env:
  CCACHE_DIR: ${{ github.workspace }}/.cache/ccache
  CCACHE_MAXSIZE: 500M

jobs:
  msvc:
    # The preset asks for Visual Studio 2022, and the later images have 2026 instead.
    runs-on: windows-2022
    timeout-minutes: 150
    env:
      VCPKG_DEFAULT_BINARY_CACHE: ${{ github.workspace }}\.cache\vcpkg
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Prepare
        id: prepare
        run: |
          python -m pip install protobuf jinja2 pytest
          mkdir -p .cache/vcpkg
          echo "VCPKG_ROOT=$VCPKG_INSTALLATION_ROOT" >>"$GITHUB_ENV"
          # A new image may bring a new compiler, for which vcpkg builds everything again.
          echo "image=$(python -c 'import os; print(os.environ["ImageVersion"])')" >>"$GITHUB_OUTPUT"
      - uses: actions/cache/restore@v5
        id: libraries
        with:
          path: .cache/vcpkg
          key: vcpkg-${{ steps.prepare.outputs.image }}-${{ hashFiles('vcpkg.json', 'CMakePresets.json') }}
          restore-keys: vcpkg-${{ steps.prepare.outputs.image }}-
      - run: cmake --preset msvc
      # Saved now, so that a failing test does not cost the next run the libraries.
      - uses: actions/cache/save@v5
        if: steps.libraries.outputs.cache-hit != 'true'
        with:
          path: .cache/vcpkg
          key: ${{ steps.libraries.outputs.cache-primary-key }}
      - run: cmake --build --preset msvc --parallel
      # This job builds no web page, and the image has no promtool.
      - run: ctest --preset msvc --parallel 2 --label-exclude '^web$'
        env:
          PYTEST_ADDOPTS: -k "not promtool"

  ubuntu:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: .cache/ccache
          key: ccache-ubuntu-${{ github.sha }}
          restore-keys: ccache-ubuntu-
      # The image has Node.js and Chromium already. Ubuntu's own Chromium is a snap.
      - name: Install the packages
        run: |
          source scripts/lib/common.sh
          install_packages generator build test cluster package
          use_program_from 'promtool|prometheus' promtool
          dirname "$(command -v promtool)" >>"$GITHUB_PATH"
      - run: scripts/test
        env:
          TICKROOM_SKIP_INSTALL: 1

  macos:
    runs-on: macos-26
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/cache@v5
        with:
          path: .cache/ccache
          key: ccache-macos-${{ github.sha }}
          restore-keys: ccache-macos-
      # The image has CMake, Ninja and Node.js, and macOS has SQLite. Prometheus is for its promtool.
      - name: Install the packages
        run: |
          brew install boost ccache cli11 fmt googletest hiredis libpq libsodium nlohmann-json openssl@3 utf8proc \
            prometheus protobuf pugixml spdlog tomlplusplus zstd
          python -m pip install protobuf jinja2 pytest
      - name: Build the libraries that Homebrew lacks
        run: |
          cd "$RUNNER_TEMP"
          git clone --depth 1 --branch v1.6.0 https://github.com/recastnavigation/recastnavigation
          git clone --depth 1 --branch v2.9.3 https://github.com/syoyo/tinygltf
          git clone --depth 1 --branch v2.0.0rc13 https://github.com/tinyobjloader/tinyobjloader
          cmake -S recastnavigation -B recast --install-prefix "$PWD/prefix" -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DRECASTNAVIGATION_{DEMO,TESTS,EXAMPLES}=OFF
          cmake --build recast --target install --parallel 3
          cp tinygltf/tiny_gltf.h tinyobjloader/tiny_obj_loader.h prefix/include/
          echo "CMAKE_PREFIX_PATH=$PWD/prefix" >>"$GITHUB_ENV"
      # Homebrew has no RapidCheck, and its Box2D is version 3.
      - name: Configure
        run: |
          cmake --preset release -DTICKROOM_TEST_ORACLES=OFF \
            -DOPENSSL_ROOT_DIR="$(brew --prefix openssl@3)" -DPostgreSQL_ROOT="$(brew --prefix libpq)"
      - run: cmake --build --preset release --parallel 3
      - name: Build the web page
        run: |
          npm ci --prefix Tools/WebClient --no-audit --no-fund --ignore-scripts
          node Tools/WebClient/build.js build/share/tickroom/web
      # The tests left out need dpkg, Linux's /proc, or Chromium. A shell on macOS may allow only 256 open files.
      - name: Test
        run: |
          ulimit -n 8192
          ctest --preset release --parallel 2 --label-exclude '^(cluster|package)$' --exclude-regex '^Web\.Page$'

  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: docker build --tag tickroom .
      - name: Fetch the page, play, and stop
        run: |
          docker run --detach --name server --publish 127.0.0.1:8777:8777 tickroom
          curl --fail --silent --show-error --retry 30 --retry-delay 1 --retry-all-errors --output /dev/null \
            http://127.0.0.1:8777/
          docker exec server DummyClient --port 7777 --clients 20 --duration 2
          docker stop server
          test "$(docker wait server)" = 0
      - if: failure()
        run: docker logs server
