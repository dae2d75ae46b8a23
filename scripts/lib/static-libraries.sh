# shellcheck shell=bash
# The libraries that go inside the C client on Linux. Debian has no static fmt or spdlog, and its static Protobuf cannot
# be linked into a shared object. So those are compiled from its source packages, once per machine.

static_prefix=$cache_dir/static

# Prints them all as a CMake list.
static_libraries() {
    local archives name
    static_library protobuf -Dprotobuf_BUILD_TESTS=OFF -Dprotobuf_BUILD_PROTOC_BINARIES=OFF -Dprotobuf_WITH_ZLIB=OFF
    static_library fmtlib -DFMT_TEST=OFF -DFMT_DOC=OFF
    static_library spdlog -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF
    archives=("$static_prefix"/lib/lib{protobuf,spdlog,fmt}.a)
    for name in ssl crypto utf8proc uring; do archives+=("$(gcc "-print-file-name=lib$name.a")"); done
    (IFS=';' && echo "${archives[*]}")
}

# static_library SOURCE_PACKAGE [CMAKE_FLAG...]
static_library() {
    local stamp=$static_prefix/stamps/$1 work=$sources_scratch/static-$1 inputs
    inputs="$(g++ -dumpversion) $(installed_upstream_version "$1") $*"
    if [[ -f $stamp && $(<"$stamp") == "$inputs" ]]; then return; fi

    say "building a static $1 into $static_prefix"
    rm -rf "$stamp" "$work"
    mkdir -p "$static_prefix/stamps"
    fetch_debian_source "$1" "$work" >&2
    quietly cmake -S "$work/source" -B "$work/build" -G Ninja --install-prefix "$static_prefix" -DCMAKE_INSTALL_LIBDIR=lib \
        -DBUILD_SHARED_LIBS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${@:2}" ||
        die "could not configure a static $1"
    quietly cmake --build "$work/build" --target install || die "could not build a static $1"
    rm -rf "$work"
    echo "$inputs" >"$stamp"
}
