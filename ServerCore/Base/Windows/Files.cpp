#include "ServerCore/Base/Files.h"

#include "ServerCore/Base/ChildProcess.h"
#include "ServerCore/Base/NativeFiles.h"
#include "ServerCore/Base/Windows/Owned.h"

// These follow windows.h.
#include <aclapi.h>
#include <fcntl.h>
#include <io.h>
#include <sddl.h>
#include <shellapi.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace tickroom {
namespace {

using detail::OwnedHandle;
using detail::OwnedLocalMemory;

// Empty if Windows does not tell.
std::wstring ThisUsersId() {
    HANDLE token = nullptr;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return {};
    const OwnedHandle ownedToken(token);
    alignas(TOKEN_USER) std::array<std::byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
    DWORD sizeBytes = sizeof user;
    wchar_t* text = nullptr;
    if (!GetTokenInformation(token, TokenUser, user.data(), sizeBytes, &sizeBytes) ||
        !ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &text)) {
        return {};
    }
    const OwnedLocalMemory ownedText(text);
    return text;
}

// Full access for this user, the system and administrators, as root has elsewhere, and nothing from the folder.
// Null if it cannot be made.
OwnedLocalMemory OwnerOnlyDescriptor() {
    const std::wstring rules = L"D:P(A;;FA;;;" + ThisUsersId() + L")(A;;FA;;;SY)(A;;FA;;;BA)";
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1, &descriptor, nullptr);
    return OwnedLocalMemory(descriptor);
}

int LastErrorAsErrno() {
    const auto code = static_cast<int>(GetLastError());
    const std::error_condition cause = std::system_category().default_error_condition(code);
    return cause.category() == std::generic_category() ? cause.value() : EIO;
}

}  // namespace

std::FILE* detail::OpenFile(const std::filesystem::path& path, const char* mode) {
    return _wfopen(path.c_str(), std::filesystem::path(mode).c_str());
}

std::FILE* detail::OpenNewFile(const std::filesystem::path& path, FileReaders readers) {
    const OwnedLocalMemory descriptor = readers == FileReaders::OwnerOnly ? OwnerOnlyDescriptor() : nullptr;
    if (readers == FileReaders::OwnerOnly && !descriptor) {
        errno = LastErrorAsErrno();
        return nullptr;
    }
    SECURITY_ATTRIBUTES security{sizeof security, descriptor.get(), FALSE};
    HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &security, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        errno = LastErrorAsErrno();
        return nullptr;
    }
    return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(file), _O_WRONLY | _O_BINARY), "wb");
}

void CopyPermissions(const std::filesystem::path& from, const std::filesystem::path& to) {
    PACL rules = nullptr;
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (GetNamedSecurityInfoW(from.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &rules,
                              nullptr, &descriptor) != ERROR_SUCCESS) {
        return;
    }
    const OwnedLocalMemory ownedDescriptor(descriptor);
    SetFileSecurityW(to.c_str(), DACL_SECURITY_INFORMATION, descriptor);
}

std::filesystem::path ProgramFolder() {
    return detail::PathOfThisProgram().parent_path();
}

// argv is in the local code page, which has already lost whatever it cannot spell.
std::vector<std::string> Utf8Arguments(int argc, char** /*argv*/) {
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    const OwnedLocalMemory ownedWide(static_cast<void*>(wide));
    std::vector<std::string> arguments;
    for (int index = 1; index < argc; ++index) arguments.push_back(PathToUtf8(wide[index]));
    return arguments;
}

}  // namespace tickroom
