# shellcheck shell=bash
# The browser client, which the server can do without.

web_client=$root/Tools/WebClient

# A Node.js that is on PATH already is used, wherever it came from.
install_web_packages() {
    command -v npm >/dev/null || install_packages node || return
    if [[ ! $web_client/node_modules/.package-lock.json -nt $web_client/package-lock.json ]]; then
        say "installing the web page's packages with npm"
        (cd "$web_client" && quietly npm ci --no-audit --no-fund --ignore-scripts)
    fi
}

# build_web PRESET: builds the library, and bundles the page to where that preset's server looks for it.
build_web() {
    local python
    install_web_packages && python=$(python_with google.protobuf jinja2) &&
        PYTHON=$python quietly node "$web_client/build.js" "$(build_dir "$1")/share/tickroom/web"
}

# try_build_web PRESET
try_build_web() {
    [[ -n ${TICKROOM_SKIP_WEB:-} ]] || (build_web "$1") || say "going on without the web page"
}

# pack_web FOLDER: writes the library's npm tarball there, and prints its path.
pack_web() {
    install_web_packages && node "$web_client/pack.js" "$1"
}
