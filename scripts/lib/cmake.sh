# shellcheck shell=bash
# Configuring, building and testing the presets of CMakePresets.json.

# build_dir PRESET: prints the preset's binaryDir.
build_dir() {
    case $1 in
        release) echo "$root/build" ;;
        mingw) echo "$root/build-windows" ;;
        *) echo "$root/build-$1" ;;
    esac
}

# configure PRESET [-DOPTION=VALUE...]: options that are not named keep their values, so nothing recompiles for them.
configure() {
    local preset=$1 options=()
    shift
    if [[ ! -f $(build_dir "$preset")/build.ninja ]]; then
        # Tests stay off until a script asks for them, so that the programs build without the test packages.
        options+=(--fresh -DTICKROOM_BUILD_TESTS=OFF)
    fi
    if [[ -n ${TICKROOM_WARNINGS_AS_ERRORS:-} ]]; then
        options+=("-DTICKROOM_WARNINGS_AS_ERRORS=$TICKROOM_WARNINGS_AS_ERRORS")
    fi
    quietly cmake -S "$root" --preset "$preset" "${options[@]}" "$@"
}

# configure_benchmarks: the release preset with every suite, and so with the peers that Debian lacks.
configure_benchmarks() {
    local entt
    entt=$(conda_prefix entt=3.16) || return
    configure release -DTICKROOM_BUILD_BENCHMARKS=ON "-DEnTT_DIR=$entt/lib/EnTT/cmake"
}

# build PRESET TARGET...
build() {
    # Ninja would start two more compilers than there are processors, which only adds to the memory in use.
    CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)} \
        cmake --build "$(build_dir "$1")" --target "${@:2}" >&2 </dev/null
}

# has_target PRESET TARGET
has_target() {
    ninja -C "$(build_dir "$1")" -t query "$2" &>/dev/null
}

# launcher_for PRESET: prints the words that go before a command which starts that preset's programs, if it needs any.
#
# Two tools cannot bear a kernel's random addresses. GCC 12's sanitizers crash at start where those have more than 28
# bits. Debian's Wine exits at start, once in some thousands of times, when its heap lies where Windows has a page at a
# fixed address. A container may forbid turning them off.
launcher_for() {
    if is_one_of "$1" asan tsan mingw && setarch --addr-no-randomize true 2>/dev/null; then
        echo setarch --addr-no-randomize
    fi
}

# run_tests PRESET [CTEST_FLAG...]
run_tests() {
    local launcher
    read -ra launcher <<<"$(launcher_for "$1")"
    use_program_from 'promtool|prometheus' promtool
    use_program_from nginx nginx libnginx-mod-stream
    UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1} CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$(nproc)} \
        "${launcher[@]}" ctest --test-dir "$(build_dir "$1")" --output-on-failure --no-tests=error "${@:2}"
}
