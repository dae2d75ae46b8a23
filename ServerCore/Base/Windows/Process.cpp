#include "ServerCore/Base/Process.h"

#include <windows.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "ServerCore/Base/CoarseClock.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Text.h"

namespace tickroom {
namespace {

// The code page belongs to the console, where the user's shell goes on after us.
class CodePageRestorer {
public:
    ~CodePageRestorer() { SetConsoleOutputCP(original_); }

private:
    const UINT original_ = GetConsoleOutputCP();
};

HANDLE HandleOf(StandardStream stream) {
    return GetStdHandle(stream == StandardStream::Output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

}  // namespace

void NameThisThread(const std::string& name) {
    // Looked up at run time: Windows Server 2016 does not export it from kernel32.
    using SetDescription = HRESULT(WINAPI*)(HANDLE, PCWSTR);
    const FARPROC found = GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription");
    if (!found) return;
    const auto setDescription = reinterpret_cast<SetDescription>(reinterpret_cast<void (*)()>(found));
    setDescription(GetCurrentThread(), std::wstring(name.begin(), name.end()).c_str());
}

TimePoint detail::CoarseSystemTime() {
    return TimePoint(std::chrono::milliseconds(GetTickCount64()));
}

Duration ProcessorTime() {
    FILETIME unused{};
    FILETIME kernel{};
    FILETIME user{};
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
    const auto ticks = [](FILETIME time) { return std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime; };
    return std::chrono::nanoseconds(100 * (ticks(kernel) + ticks(user)));
}

void LowerThisThreadsPriority() {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

// The heap decommits its free pages by itself.
void ReturnFreeMemory() {}

std::size_t RaiseOpenFileLimit() {
    return std::numeric_limits<std::size_t>::max();
}

std::size_t OpenFileLimit() {
    return std::numeric_limits<std::size_t>::max();
}

// Windows never gives a missing stream's place to a file.
void ReplaceClosedStandardStreams() {}

void WriteUnbuffered(StandardStream stream, std::string_view text) {
    DWORD written = 0;
    while (!text.empty() &&
           WriteFile(HandleOf(stream), text.data(), static_cast<DWORD>(text.size()), &written, nullptr) &&
           written > 0) {
        text.remove_prefix(std::min<std::size_t>(written, text.size()));
    }
}

bool ShowsColours(StandardStream stream) {
    DWORD mode = 0;
    return GetConsoleMode(HandleOf(stream), &mode) != 0;
}

void WriteInColour(StandardStream stream, std::string_view text, TextColour colour) {
    constexpr WORD kForeground = FOREGROUND_RED | FOREGROUND_GREEN | FOREGROUND_BLUE | FOREGROUND_INTENSITY;
    constexpr std::array<WORD, 5> kAttributes{
        FOREGROUND_RED | FOREGROUND_GREEN | FOREGROUND_BLUE, FOREGROUND_GREEN | FOREGROUND_BLUE, FOREGROUND_GREEN,
        FOREGROUND_RED | FOREGROUND_GREEN | FOREGROUND_INTENSITY, FOREGROUND_RED | FOREGROUND_INTENSITY};
    CONSOLE_SCREEN_BUFFER_INFO before{};
    GetConsoleScreenBufferInfo(HandleOf(stream), &before);
    const auto wanted =
        static_cast<WORD>((before.wAttributes & ~kForeground) | kAttributes[static_cast<std::size_t>(colour)]);
    SetConsoleTextAttribute(HandleOf(stream), wanted);
    WriteUnbuffered(stream, text);
    SetConsoleTextAttribute(HandleOf(stream), before.wAttributes);
}

void UseUtf8Console() {
    static const CodePageRestorer kRestorer;
    SetConsoleOutputCP(CP_UTF8);
}

std::string SystemTextToUtf8(std::string_view text) {
    // Our own messages pass through here too, in a std::system_error.
    if (IsUtf8(text)) return std::string(text);
    const auto size = static_cast<int>(text.size());
    std::wstring wide(text.size(), L'\0');
    wide.resize(MultiByteToWideChar(CP_ACP, 0, std::string(text).c_str(), size, wide.data(), size));
    return PathToUtf8(wide);
}

}  // namespace tickroom
