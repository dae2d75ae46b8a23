#pragma once

#include "ServerCore/Base/Clock.h"

namespace tickroom::detail {

// The time at the system's last timer interrupt. It moves in steps of 1 to 16 ms, and is several times quicker to read
// than the exact time. Only its differences mean anything.
TimePoint CoarseSystemTime();

// A clock for places that are too hot for an exact one. A test's own clock is read as it is. Any thread.
class CoarseClock {
public:
    explicit CoarseClock(const Clock& clock) : fake_(dynamic_cast<const SystemClock*>(&clock) ? nullptr : &clock) {}

    TimePoint Now() const { return fake_ ? fake_->Now() : CoarseSystemTime(); }

private:
    const Clock* fake_;
};

}  // namespace tickroom::detail
