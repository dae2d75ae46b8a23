#pragma once

#include "ServerCore/Base/Clock.h"

namespace tickroom::detail {

// Finds the moment within a tick at which to send inputs.
//
// An input that reaches the server just after a tick waits for a whole one. One that is timed to come just before will
// sometimes miss, and the others then see the player halt and leap. So inputs should come early by a margin that covers
// the jitter. A snapshot leaves the server at its tick, so its arrival tells how early the last input was.
class InputClock {
public:
    void NoteInputSent(TimePoint at) { sentAt_ = at; }
    // Returns by how much the next input should be put off, which is negative for sooner.
    Duration NoteSnapshot(TimePoint arrived, Duration roundTrip, Duration tickPeriod);

private:
    TimePoint sentAt_;
    // These are shares of a tick.
    double usualLead_ = 0;
    double jitter_ = 0;
    bool hasMeasured_ = false;
};

}  // namespace tickroom::detail
