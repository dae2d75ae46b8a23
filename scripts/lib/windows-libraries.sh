# shellcheck shell=bash
# Debian has no MinGW builds of our dependencies, so they are compiled from its source packages, once per machine.

# cmake/MinGW.toolchain.cmake searches this folder.
windows_prefix=$cache_dir/windows

# Runs in a subshell so that the lock, which keeps two checkouts from building at once, is released on return.
install_windows_libraries() (
    mkdir -p "$windows_prefix/stamps"
    exec {lock}>"$windows_prefix/lock"
    flock "$lock"
    rm -rf "$sources_scratch"

    windows_library protobuf -Dprotobuf_BUILD_TESTS=OFF -Dprotobuf_BUILD_PROTOC_BINARIES=OFF -Dprotobuf_WITH_ZLIB=OFF
    windows_library fmtlib -DFMT_TEST=OFF -DFMT_DOC=OFF
    windows_library spdlog -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF
    windows_library googletest
    windows_library utf8proc
    windows_library pugixml
    windows_source recastnavigation build_recast
    windows_source zlib build_zlib
    windows_source libzstd build_zstd
    windows_source openssl build_openssl
    windows_source sqlite3 build_sqlite
    windows_source libsodium build_sodium
    windows_headers boost
    build_boost_url
    windows_headers tiny_gltf.h
    windows_headers tiny_obj_loader.h
    windows_headers CLI CLI11 cli11
    windows_headers toml++ tomlplusplus tomlplusplus
    windows_headers nlohmann nlohmann_json nlohmann-json3

    rm -rf "$sources_scratch"
)

# windows_library SOURCE_PACKAGE [CMAKE_FLAG...]: for one that builds with CMake.
windows_library() { windows_source "$1" build_with_cmake "${@:2}"; }

# windows_source SOURCE_PACKAGE COMMAND...: runs the command in the package's sources to build and install it, unless
# that was done with the same inputs.
windows_source() {
    local package=$1 inputs
    shift
    local stamp=$windows_prefix/stamps/$package work=$sources_scratch/$package
    inputs="$(x86_64-w64-mingw32-g++-posix -dumpversion) $(installed_upstream_version "$package") $*"
    if [[ -f $stamp && $(<"$stamp") == "$inputs" ]]; then return; fi

    say "building $package for Windows into $windows_prefix"
    # The stamp is absent until the last file is in place, so an interrupted build starts again.
    rm -f "$stamp"
    fetch_debian_source "$package" "$work"
    (cd "$work/source" && quietly "$@") || die "could not build $package for Windows"
    echo "$inputs" >"$stamp"
}

# Protobuf compiles a quarter of its sources twice, which ccache saves.
build_with_cmake() {
    cmake -S . -B ../build -G Ninja --toolchain "$root/cmake/MinGW.toolchain.cmake" --install-prefix "$windows_prefix" \
        -DBUILD_SHARED_LIBS=OFF -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" \
        -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@" &&
        cmake --build ../build --target install
}

# Without the algorithms that TLS does not use, which halves the time.
build_openssl() {
    CC=gcc-posix ./Configure mingw64 --cross-compile-prefix=x86_64-w64-mingw32- --prefix="$windows_prefix" --libdir=lib -O1 \
        no-{shared,module,tests,legacy,engine,asm,cms,cmp,ts,ct,srp,dtls,sm2,sm3,sm4,aria,camellia,seed,idea,cast,bf,rc2,rc4} &&
        make -j"$(nproc)" build_libs && make install_dev
}

# build_archive NAME SOURCE_OR_FLAG...: compiles the sources into the library of that name.
build_archive() {
    rm -f ./*.o
    x86_64-w64-mingw32-gcc-posix -O1 -DNDEBUG -c "${@:2}" && x86_64-w64-mingw32-ar rcs "$windows_prefix/lib/lib$1.a" ./*.o
}

build_sqlite() {
    ./configure --disable-tcl && make sqlite3.c && build_archive sqlite3 sqlite3.c && cp sqlite3.h "$windows_prefix/include/"
}

build_recast() {
    local part
    for part in Recast Detour; do
        build_archive "$part" "-I$part/Include" "$part"/Source/*.cpp && cp "$part"/Include/*.h "$windows_prefix/include/" || return
    done
}

# Debian's source leaves out the files that zlib's own build wants on Windows.
build_zlib() { build_archive z -DHAVE_UNISTD_H ./*.c && cp zlib.h zconf.h "$windows_prefix/include/"; }

# Maps are only read, so the compressor is left out.
build_zstd() {
    build_archive zstd -DZSTD_DISABLE_ASM lib/{common,decompress}/*.c && cp lib/zstd{,_errors}.h "$windows_prefix/include/"
}

build_sodium() {
    autoreconf --install && ./configure --host=x86_64-w64-mingw32 CC=x86_64-w64-mingw32-gcc-posix CFLAGS=-O1 --prefix="$windows_prefix" \
        --disable-shared --enable-minimal --disable-ssp && make -j"$(nproc)" -C src install
}

# Boost 1.81 ships the whole source of this library as one header.
build_boost_url() {
    local library=$windows_prefix/lib/libboost_url.a
    if [[ $library -nt /usr/include/boost/url/src.hpp ]]; then return; fi
    say "building Boost.URL for Windows into $windows_prefix"
    mkdir -p "$sources_scratch"
    x86_64-w64-mingw32-g++-posix -std=c++20 -O1 -I "$windows_prefix/include" -c -xc++ -o "$sources_scratch/url.o" - \
        <<<'#include <boost/url/src.hpp>' && x86_64-w64-mingw32-ar rcs "$library" "$sources_scratch/url.o" && return
    die "could not build Boost.URL for Windows"
}

# windows_headers PATH [NAME SOURCE_PACKAGE]: offers the host's header-only library in /usr/include/PATH, and makes
# it the CMake target NAME::NAME. The host's own package would put all of /usr/include, with Linux's C library, on the
# include path.
windows_headers() {
    mkdir -p "$windows_prefix/include"
    [[ -e $windows_prefix/include/$1 ]] || ln -sfn "/usr/include/$1" "$windows_prefix/include/$1"
    if (($# == 1)); then return; fi

    local package=$windows_prefix/lib/cmake/$2/$2Config
    if [[ -f ${package}Version.cmake ]]; then return; fi
    mkdir -p "${package%/*}"
    cat >"$package.cmake" <<END
if(NOT TARGET $2::$2)
    add_library($2::$2 INTERFACE IMPORTED)
    target_include_directories($2::$2 INTERFACE "$windows_prefix/include")
endif()
END
    # Last, since it marks the package as complete.
    cat >"${package}Version.cmake" <<END
set(PACKAGE_VERSION $(installed_upstream_version "$3"))
if(PACKAGE_VERSION VERSION_GREATER_EQUAL PACKAGE_FIND_VERSION)
    set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
END
}
