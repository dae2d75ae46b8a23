#include "ServerCore/Base/ConsoleLogger.h"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "ServerCore/Base/Process.h"

namespace tickroom {
namespace {

spdlog::level::level_enum ToSpdlog(LogLevel level) {
    switch (level) {
        case LogLevel::Debug: return spdlog::level::debug;
        case LogLevel::Info: return spdlog::level::info;
        case LogLevel::Warning: return spdlog::level::warn;
        default: return spdlog::level::err;
    }
}

}  // namespace

// Built by hand because spdlog's factories keep loggers and their thread in a global registry.
struct ConsoleLogger::Backend {
    std::shared_ptr<spdlog::details::thread_pool> writer =
        std::make_shared<spdlog::details::thread_pool>(kMaxQueuedLines, 1, [] { NameThisThread("log"); });
    std::shared_ptr<spdlog::async_logger> logger =
        std::make_shared<spdlog::async_logger>("tickroom", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(),
                                               writer, spdlog::async_overflow_policy::overrun_oldest);
};

ConsoleLogger::ConsoleLogger(LogLevel threshold) : Logger(threshold), backend_(std::make_unique<Backend>()) {
    backend_->logger->set_level(spdlog::level::debug);
    backend_->logger->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
}

ConsoleLogger::~ConsoleLogger() {
    if (const std::size_t dropped = backend_->writer->overrun_counter()) {
        Warning("{} log lines were dropped because standard error did not keep up", dropped);
    }
    // Joining the writer first leaves the logger's last reference here. ThreadSanitizer cannot see the writer count
    // references inside spdlog's shared library, and would report its freeing the logger as a race.
    backend_->writer.reset();
}

void ConsoleLogger::Write(LogLevel level, std::string_view line) {
    backend_->logger->log(ToSpdlog(level), spdlog::string_view_t(line.data(), line.size()));
}

}  // namespace tickroom
