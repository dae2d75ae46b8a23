#include "Tools/Client/Detail/InputClock.h"

#include <algorithm>
#include <cmath>

namespace tickroom::detail {
namespace {

// For what a round trip leaves out, such as the time that the tick itself takes.
constexpr double kLeastMarginTicks = 0.2;
constexpr double kMarginsInJitter = 3;
constexpr double kSmoothing = 0.1;
// A step may be longer or shorter than a tick by half of this, which nobody sees.
constexpr double kCorrectionShare = 0.05;

// The shortest way from one moment within a tick to another, from -0.5 to 0.5.
double WayRound(double from, double to) {
    return std::remainder(to - from, 1.0);
}

}  // namespace

Duration InputClock::NoteSnapshot(TimePoint arrived, Duration roundTrip, Duration tickPeriod) {
    if (roundTrip == Duration::zero() || sentAt_ == TimePoint()) return {};
    const double lead = ToSeconds(arrived - sentAt_ - roundTrip) / ToSeconds(tickPeriod);
    if (!hasMeasured_) usualLead_ = lead;
    hasMeasured_ = true;
    const double surprise = WayRound(usualLead_, lead);
    jitter_ += (std::abs(surprise) - jitter_) * kSmoothing;

    const double margin = std::min(kLeastMarginTicks + kMarginsInJitter * jitter_, 0.5);
    const double delay = WayRound(margin, lead) * kCorrectionShare;
    usualLead_ += surprise * kSmoothing - delay;
    return FromSeconds(delay * ToSeconds(tickPeriod));
}

}  // namespace tickroom::detail
