# shellcheck shell=bash
# Every package that the scripts install, in groups so that each script takes only what it needs.
# Where Debian's and Ubuntu's releases name one differently, FIRST|SECOND takes the first that this release has.

declare -A debian_packages=(
    [generator]="python3 python3-protobuf python3-jinja2 protobuf-compiler libprotobuf-dev"
    [build]="g++ cmake ninja-build ccache pkg-config libboost1.81-dev|libboost-dev libfmt-dev libspdlog-dev
             liburing-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libssl-dev libsqlite3-dev libsodium-dev
             libboost-url1.81-dev|libboost-url-dev libutf8proc-dev libpq-dev libhiredis-dev libpugixml-dev zlib1g-dev
             libzstd-dev librecast-dev libtinygltf-dev libtinyobjloader-dev"
    [test]="libgtest-dev libgmock-dev librapidcheck-dev libbox2d-dev python3-pytest python3-jwt
            python3-cryptography openssl"
    [cluster]="postgresql redis-server"
    [package]="dpkg-dev file git"
    [node]="nodejs npm"
    [browser]="chromium|chromium-browser fonts-nanum"
    [mono]="mono-devel"
    [llvm]="llvm"
    [bench]="libbenchmark-dev libbox2d-dev openssl iproute2"
    [clang]="clang-22 libc++-22-dev libc++abi-22-dev"
    [fuzz]="clang-22 libclang-rt-22-dev llvm-22"
    [lint]="git clang-format clang-22 clang-tidy-22 mypy shellcheck"
    [windows]="g++-mingw-w64-x86-64-posix wine wine64 dpkg-dev make tcl autoconf automake libtool"
)

# install_packages GROUP...
install_packages() {
    if [[ -n ${TICKROOM_SKIP_INSTALL:-} ]]; then return; fi

    local group package wanted missing as_root=()
    mapfile -t wanted < <(for group in "$@"; do echo "${debian_packages[$group]}"; done | xargs -n 1 | sort -u)
    command -v apt-get >/dev/null ||
        die "this system has no apt. Install its equivalents of these Debian packages," \
            "then set TICKROOM_SKIP_INSTALL=1: ${wanted[*]}"

    mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | not_installed)
    if ((${#missing[@]} == 0)); then return; fi

    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "there is no sudo here. As root, run: apt-get install ${missing[*]%%|*}"
        as_root=(sudo)
    fi
    say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get -qq update >&2 || say "going on with the package lists that could be read"
    mapfile -t missing < <(for package in "${missing[@]}"; do first_available "$package"; done)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Passes on each line of its input of which no alternative is installed.
not_installed() {
    awk -F '[ |]' 'NR == FNR { if ($1 == "installed") have[$2]; next }
                   { for (field = 1; field <= NF; field++) if ($field in have) next; print }' \
        <(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n') -
}

# first_available FIRST|SECOND...: the last is not looked up, so that apt-get complains of it.
first_available() {
    local rest=$1
    while [[ $rest == *'|'* && $(apt-cache madison "${rest%%|*}") != *Packages* ]]; do rest=${rest#*|}; done
    echo "${rest%%|*}"
}

# use_program_from PACKAGE PROGRAM [PACKAGE...]: puts the program on PATH from an unpacked copy of Debian packages, whose
# installation would start a service that listens on every address.
use_program_from() {
    local folder=$cache_dir/debian/$2
    if [[ -n ${TICKROOM_SKIP_INSTALL:-} ]] || command -v "$2" >/dev/null; then return; fi
    if [[ ! -f $folder/complete ]]; then
        say "unpacking $2 into $folder"
        rm -rf "$folder"
        mkdir -p "$folder"
        (cd "$folder" && quietly apt-get download "$(first_available "$1")" "${@:3}" &&
            printf '%s\n' ./*.deb | xargs -I {} dpkg-deb --extract {} . && rm ./*.deb && touch complete) ||
            say "going on without $2"
    fi
    export PATH=$PATH:$folder/usr/bin:$folder/usr/sbin
}

# conda_prefix PACKAGE=VERSION...: installs packages that Debian lacks into one folder of the cache, and prints it.
conda_prefix() {
    local prefix
    prefix=$cache_dir/conda/${1%%[<>=]*}-$(cksum <<<"$*" | cut -d ' ' -f 1)
    if [[ ! -f $prefix/complete ]]; then
        command -v micromamba >/dev/null || die "these come from conda-forge, which needs micromamba on PATH: $*"
        say "installing with micromamba into $prefix: $*"
        rm -rf "$prefix"
        quietly micromamba create --yes --prefix "$prefix" --channel conda-forge "$@" || die "could not install $*"
        touch "$prefix/complete"
    fi
    echo "$prefix"
}
