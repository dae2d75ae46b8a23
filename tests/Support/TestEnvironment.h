#pragma once

#include <mutex>
#include <string>

#include "ServerCore/Base/Environment.h"

namespace tickroom::test {

class CapturedLog final : public Logger {
public:
    CapturedLog() : Logger(LogLevel::Debug) {}

    std::string Text() const {
        const std::lock_guard lock(mutex_);
        return text_;
    }

private:
    void Write(LogLevel /*level*/, std::string_view line) override {
        const std::lock_guard lock(mutex_);
        text_.append(line).push_back('\n');
    }

    mutable std::mutex mutex_;
    std::string text_;
};

struct TestEnvironment {
    ManualClock clock;
    CapturedLog log;
    Counters counters;
    Environment env{clock, log, counters};
};

}  // namespace tickroom::test
