#pragma once

#include <fmt/format.h>

#include <string_view>

namespace tickroom {

enum class LogLevel { Debug, Info, Warning, Error, Off };
enum class LogFormat { Text, Json };

// Where log lines go. Any thread may write one, in fmt's syntax: log.Info("{} joined", name).
// Lines below the threshold are dropped. Control characters are escaped, so a player's text cannot forge a line or
// drive a terminal. Use ConsoleLogger, or derive from this class and override Write.
class Logger {
public:
    explicit Logger(LogLevel threshold) : threshold_(threshold) {}
    virtual ~Logger() = default;

    template <class... Args>
    void Debug(fmt::format_string<Args...> format, Args&&... args) {
        Log(LogLevel::Debug, TextOf(format), fmt::make_format_args(args...));
    }
    template <class... Args>
    void Info(fmt::format_string<Args...> format, Args&&... args) {
        Log(LogLevel::Info, TextOf(format), fmt::make_format_args(args...));
    }
    template <class... Args>
    void Warning(fmt::format_string<Args...> format, Args&&... args) {
        Log(LogLevel::Warning, TextOf(format), fmt::make_format_args(args...));
    }
    template <class... Args>
    void Error(fmt::format_string<Args...> format, Args&&... args) {
        Log(LogLevel::Error, TextOf(format), fmt::make_format_args(args...));
    }

private:
    // Workers and I/O threads call it, several at once, so it must not wait for a disk or a terminal.
    virtual void Write(LogLevel level, std::string_view line) = 0;

    // fmt 9 has only the conversion, and fmt 12.2 deprecates it.
    template <class Format>
    static fmt::string_view TextOf(const Format& format) {
#if FMT_VERSION >= 100000
        return format.get();
#else
        return format;
#endif
    }

    void Log(LogLevel level, fmt::string_view format, fmt::format_args args);

    const LogLevel threshold_;
};

// A Logger that drops every line.
class SilentLogger final : public Logger {
public:
    SilentLogger() : Logger(LogLevel::Off) {}

private:
    void Write(LogLevel /*level*/, std::string_view /*line*/) override {}
};

}  // namespace tickroom
