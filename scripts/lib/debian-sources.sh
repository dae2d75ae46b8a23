# shellcheck shell=bash
# Debian's source packages, for the libraries that must be built in another way than Debian builds them.

sources_scratch=$cache_dir/sources-scratch

# The version without Debian's revision. Generated code needs the libprotobuf of the host's protoc.
installed_upstream_version() {
    dpkg-query --show --showformat '${source:Package} ${source:Upstream-Version}\n' |
        awk -v package="$1" '$1 == package && !seen++ { print $2 }'
}

# fetch_debian_source SOURCE_PACKAGE DIR: unpacks it into DIR/source.
fetch_debian_source() {
    local package=$1 work=$2 version
    [[ -d $sources_scratch/apt ]] || index_debian_sources
    mkdir -p "$work"
    # A mirror may list a revision whose files it no longer has; an older one serves as well.
    for version in $(with_source_index apt-cache showsrc --only-source "$package" |
        awk '$1 == "Version:" { print $2 }' | sort -urV); do
        if (cd "$work" && quietly with_source_index apt-get source --download-only --only-source "$package=$version"); then
            quietly dpkg-source --extract "$work"/*.dsc "$work/source"
            return
        fi
        rm -f "$work"/*.dsc
    done
    die "could not download the Debian source package $package"
}

# Most machines list no deb-src sources. A private list, derived from theirs, needs no root and changes no setting.
index_debian_sources() {
    local apt=$sources_scratch/apt file
    mkdir -p "$apt/sources" "$apt/lists/partial" "$apt/cache/archives/partial"
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ -r $file ]] || continue
        sed -E -e '/^deb-src\s/d' -e 's/^deb\s/deb-src /' -e 's/^Types:.*/Types: deb-src/' "$file" \
            >"$apt/sources/${file##*/}"
    done
    # A third-party repository without sources fails the update, yet Debian's own index is then in place.
    quietly with_source_index apt-get update || say "going on with the source lists that could be read"
}

# with_source_index apt-get|apt-cache ARGUMENT...
with_source_index() {
    local apt=$sources_scratch/apt
    "$@" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$apt/sources" \
        -o Dir::State::Lists="$apt/lists" -o Dir::Cache="$apt/cache"
}
