#pragma once

#include <algorithm>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// A steady rate with room for a burst. It starts full. One thread at a time.
class TokenBucket {
public:
    // A rate of 0 refuses nothing.
    TokenBucket(double perSecond, double burst, TimePoint now)
        : perSecond_(perSecond), burst_(burst), tokens_(burst), filledAt_(now) {}

    // More than one may overdraw it, so that nothing is too large ever to pass.
    bool TryTake(TimePoint now, double amount = 1) {
        if (perSecond_ == 0) return true;
        tokens_ = std::min(burst_, tokens_ + ToSeconds(now - filledAt_) * perSecond_);
        filledAt_ = now;
        if (tokens_ < 1) return false;
        tokens_ -= amount;
        return true;
    }

private:
    double perSecond_;
    double burst_;
    double tokens_;
    TimePoint filledAt_;
};

}  // namespace tickroom
