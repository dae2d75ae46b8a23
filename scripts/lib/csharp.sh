# shellcheck shell=bash
# The C# client, which the server can do without.

# A .NET SDK that is on PATH already is used. Version 8 builds .NET Standard 2.1 without downloading anything.
use_dotnet() {
    local prefix
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1 \
        DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 MSBUILDDISABLENODEREUSE=1
    if command -v dotnet >/dev/null; then return; fi
    prefix=$(conda_prefix dotnet-sdk=8) || return
    export PATH=$PATH:$prefix/lib/dotnet DOTNET_ROOT=$prefix/lib/dotnet
}

try_use_csharp() {
    if [[ -n ${TICKROOM_SKIP_CSHARP:-} || -n ${TICKROOM_SKIP_INSTALL:-} ]]; then return; fi
    if use_dotnet; then install_packages mono; else say "going on without the C# client"; fi
}
