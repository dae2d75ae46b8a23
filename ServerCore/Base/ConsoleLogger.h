#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>

#include "ServerCore/Base/Logger.h"

namespace tickroom {

// The Logger of a real server. It writes to standard error, and to a file if you add one, from a thread of its own.
// Destroying it writes what is still queued. If nobody reads standard error, neither the file nor the destructor is
// held up.
class ConsoleLogger final : public Logger {
public:
    // Beyond this the oldest lines are dropped, and their number is logged at the end.
    static constexpr std::size_t kMaxQueuedLines = 8192;

    explicit ConsoleLogger(LogLevel threshold, LogFormat format = LogFormat::Text);
    ~ConsoleLogger() override;

    // From now on it also writes to this file. At maxBytes the file is renamed with a number, and olderFiles of those
    // are kept. Nothing is written to the file while its disk has less than minFreeBytes free. Throws Error when the
    // file cannot be opened.
    void AddFile(const std::filesystem::path& path, std::size_t maxBytes, std::size_t olderFiles,
                 std::size_t minFreeBytes = 0);

private:
    struct Backend;

    void Write(LogLevel level, std::string_view line) override;

    std::unique_ptr<Backend> backend_;
};

}  // namespace tickroom
