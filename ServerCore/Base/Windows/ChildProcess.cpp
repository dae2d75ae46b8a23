#include "ServerCore/Base/ChildProcess.h"

#include <fmt/format.h>
#include <windows.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/Windows/Owned.h"

namespace tickroom::detail {
namespace {

void Require(bool hasSucceeded, const std::filesystem::path& program) {
    if (hasSucceeded) return;
    const std::string cause = SystemTextToUtf8(std::system_category().message(static_cast<int>(GetLastError())));
    throw Error(fmt::format("cannot start {}: {}", PathToUtf8(program), cause));
}

// As CommandLineToArgvW reads it: backslashes are plain, unless a quote follows them.
std::wstring Quoted(const std::wstring& word) {
    std::wstring quoted = L"\"";
    std::size_t backslashes = 0;
    for (const wchar_t letter : word) {
        if (letter == L'"') quoted.append(backslashes + 1, L'\\');
        backslashes = letter == L'\\' ? backslashes + 1 : 0;
        quoted += letter;
    }
    return quoted.append(backslashes, L'\\') + L'"';
}

struct Pipe {
    explicit Pipe(const std::filesystem::path& program) {
        HANDLE forReading = nullptr;
        HANDLE forWriting = nullptr;
        Require(CreatePipe(&forReading, &forWriting, nullptr, 0) != 0, program);
        readEnd.reset(forReading);
        writeEnd.reset(forWriting);
    }

    OwnedHandle readEnd;
    OwnedHandle writeEnd;
};

}  // namespace

std::filesystem::path PathOfThisProgram() {
    std::wstring path(32'768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return path;
}

struct ChildProcess::Native {
    Pipe input;
    Pipe output;
    OwnedHandle process{};
};

ChildProcess::ChildProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments)
    : native_(std::make_unique<Native>(Native{Pipe(program), Pipe(program)})) {
    std::wstring commandLine = Quoted(program.wstring());
    for (const std::string& argument : arguments) commandLine += L' ' + Quoted(PathFromUtf8(argument).wstring());

    // The list keeps the child from inheriting anything else, as it would each socket.
    const OwnedHandle nowhere(CreateFileW(L"NUL", GENERIC_WRITE, FILE_SHARE_WRITE, nullptr, OPEN_EXISTING, 0, nullptr));
    std::array<HANDLE, 3> streams{native_->input.readEnd.get(), native_->output.writeEnd.get(), nowhere.get()};
    for (HANDLE stream : streams) SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T listBytes = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &listBytes);
    std::vector<std::byte> list(listBytes);
    STARTUPINFOEXW startup{};
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = streams[0];
    startup.StartupInfo.hStdOutput = streams[1];
    startup.StartupInfo.hStdError = streams[2];
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data());
    Require(InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &listBytes) != 0, program);

    PROCESS_INFORMATION started{};
    const bool hasStarted =
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  static_cast<void*>(streams.data()), sizeof streams, nullptr, nullptr) != 0 &&
        CreateProcessW(program.c_str(), commandLine.data(), nullptr, nullptr, TRUE,
                       EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS, nullptr, nullptr, &startup.StartupInfo,
                       &started) != 0;
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    Require(hasStarted, program);
    CloseHandle(started.hThread);
    native_->process.reset(started.hProcess);
    native_->input.readEnd.reset();
    native_->output.writeEnd.reset();
}

ChildProcess::~ChildProcess() {
    Kill();
    WaitForSingleObject(native_->process.get(), INFINITE);
}

bool ChildProcess::Write(std::string_view bytes) {
    DWORD count = 0;
    return WriteFile(native_->input.writeEnd.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr) !=
           0;
}

std::string ChildProcess::Read() {
    std::string bytes(65'536, '\0');
    DWORD count = 0;
    ReadFile(native_->output.readEnd.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr);
    bytes.resize(count);
    return bytes;
}

void ChildProcess::Kill() {
    TerminateProcess(native_->process.get(), 1);
}

}  // namespace tickroom::detail
