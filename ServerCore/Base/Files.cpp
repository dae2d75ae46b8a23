#include "ServerCore/Base/Files.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>

#include "ServerCore/Base/Error.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
// After windows.h.
#include <shellapi.h>
#endif

namespace tickroom {
namespace {

[[noreturn]] void ThrowErrno(std::string_view verb, const std::filesystem::path& path) {
    const std::error_code cause(errno, std::generic_category());
    throw Error(fmt::format("cannot {} {}: {}", verb, PathToUtf8(path), cause.message()));
}

#ifdef _WIN32
std::FILE* Open(const std::filesystem::path& path, std::string_view mode) {
    return _wfopen(path.c_str(), std::wstring(mode.begin(), mode.end()).c_str());
}

// MinGW's C library does not know the mode "x".
std::FILE* OpenNew(const std::filesystem::path& path) {
    const int descriptor = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
}
#else
std::FILE* Open(const std::filesystem::path& path, const char* mode) {
    return std::fopen(path.c_str(), mode);
}

std::FILE* OpenNew(const std::filesystem::path& path) {
    return Open(path, "wbx");
}
#endif

// An empty view may have no address, which fwrite does not allow.
bool WriteAndFlush(std::FILE* file, std::string_view bytes) {
    return (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size()) &&
           std::fflush(file) == 0;
}

}  // namespace

std::filesystem::path ProgramFolder() {
#ifdef _WIN32
    std::wstring path(32'768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return std::filesystem::path(path).parent_path();
#else
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
#endif
}

void CreatePrivateFile(const std::filesystem::path& path) {
    using std::filesystem::perms;
    // Some file systems have no permissions.
    std::error_code ignored;
    if (CreateNewFile(path)) std::filesystem::permissions(path, perms::owner_read | perms::owner_write, ignored);
}

void CreateFolder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw Error(fmt::format("cannot create the folder {}: {}", PathToUtf8(folder), error.message()));
}

std::filesystem::path PathFromUtf8(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

std::string PathToUtf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::vector<std::string> Utf8Arguments(int argc, [[maybe_unused]] char** argv) {
    std::vector<std::string> arguments;
#ifdef _WIN32
    // argv is in the local code page, which has already lost whatever it cannot spell.
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    for (int index = 1; index < argc; ++index) arguments.push_back(PathToUtf8(wide[index]));
    LocalFree(static_cast<void*>(wide));
#else
    for (int index = 1; index < argc; ++index) arguments.emplace_back(argv[index]);
#endif
    return arguments;
}

std::string ReadWholeFile(const std::string& utf8Path, std::size_t maxBytes) {
    const std::filesystem::path path = PathFromUtf8(utf8Path);
    const UniqueFile file(Open(path, "rb"));
    if (!file) ThrowErrno("read", path);

    std::string contents;
    std::array<char, 16'384> block{};
    while (!std::feof(file.get())) {
        contents.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
        if (std::ferror(file.get())) ThrowErrno("read", path);
        if (contents.size() > maxBytes)
            throw Error(fmt::format("{} is over the limit of {} bytes", utf8Path, maxBytes));
    }
    return contents;
}

std::string ReadTextFile(const std::string& utf8Path, std::size_t maxBytes) {
    const std::string bytes = ReadWholeFile(utf8Path, maxBytes);
    const bool bigEndian = bytes.starts_with("\xFE\xFF");
    if (!bigEndian && !bytes.starts_with("\xFF\xFE")) return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);

    std::u16string units;
    const auto at = [&](std::size_t index) { return static_cast<unsigned char>(bytes[index]); };
    for (std::size_t index = 2; index + 1 < bytes.size(); index += 2) {
        units += static_cast<char16_t>(bigEndian ? at(index) << 8 | at(index + 1) : at(index + 1) << 8 | at(index));
    }
    try {
        // A path is the standard library's one converter that is not deprecated.
        if (bytes.size() % 2 == 0) return PathToUtf8(units);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): reported below
    }
    throw Error(fmt::format("{} is not valid UTF-16; save it as UTF-8", utf8Path));
}

void PrintAndFlush(std::string_view text) {
    if (!WriteAndFlush(stdout, text)) {
        ThrowErrno("write to", "standard output");
    }
}

void WriteWholeFile(const std::string& utf8Path, std::string_view contents) {
    const std::filesystem::path path = PathFromUtf8(utf8Path);
    const UniqueFile file(Open(path, "wb"));
    if (!file || !WriteAndFlush(file.get(), contents)) {
        ThrowErrno("write", path);
    }
}

UniqueFile CreateNewFile(const std::filesystem::path& path) {
    UniqueFile file(OpenNew(path));
    if (!file && errno != EEXIST) ThrowErrno("create", path);
    return file;
}

}  // namespace tickroom
