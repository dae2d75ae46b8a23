#pragma once

#include <algorithm>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// Limits how often something may happen: perSecond times a second, after a burst. It starts full. Only one thread at a
// time may use it.
class TokenBucket {
public:
    // A rate of 0 refuses nothing.
    TokenBucket(double perSecond, double burst, TimePoint now)
        : perSecond_(perSecond), burst_(burst), tokens_(burst), filledAt_(now) {}

    // False, and nothing is taken, when less than one token is left. Otherwise it takes the whole amount, even into
    // debt, so that no amount is too large ever to pass.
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
