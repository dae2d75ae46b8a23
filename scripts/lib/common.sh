# shellcheck shell=bash
# What every script starts with. Nothing here changes directory, so paths in the user's flags keep their meaning.

set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
cache_dir=${XDG_CACHE_HOME:-$HOME/.cache}/tickroom

# Standard output belongs to the program that a script runs.
say() { echo "tickroom: $*" >&2; }

die() {
    say "$@"
    exit 1
}

# is_one_of WORD CHOICE...
is_one_of() {
    local choice
    for choice in "${@:2}"; do
        if [[ $choice == "$1" ]]; then return; fi
    done
    return 1
}

# quietly COMMAND...: shows the command's output only when it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# python_with MODULE...: prints an interpreter that imports them all. The first on PATH may not see Debian's modules.
python_with() {
    local python
    for python in $(type -ap python3); do
        if "$python" -c "$(printf 'import %s\n' "$@")" 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    die "no python3 on PATH can import $*"
}

source "$root/scripts/lib/packages.sh"
source "$root/scripts/lib/cmake.sh"
source "$root/scripts/lib/web.sh"
source "$root/scripts/lib/csharp.sh"
