#include "Tools/DummyClient/Bot.h"

#include <fmt/core.h>

#include <utility>

namespace tickroom {

void Bot::BeginPlaying() {
    if (!finished_ && !std::exchange(playing_, true)) ++context_.tally.playing;
}

void Bot::RecordAnswer(TimePoint due) {
    Tally& tally = context_.tally;
    if (due >= tally.windowStart && due < tally.windowEnd) tally.latency.Record(Now() - due);
}

void Bot::CountSnapshot(std::size_t thingsInView) {
    Tally& tally = context_.tally;
    if (const TimePoint now = Now(); now < tally.windowStart || now >= tally.windowEnd) return;
    ++tally.snapshots;
    tally.thingsInView += thingsInView;
}

void Bot::RecordError(std::string_view what) {
    ++context_.tally.errors[std::string(what)];
}

void Bot::Fail(std::string_view what) {
    if (!finished_) RecordError(what);
    Finish();
}

void Bot::Finish() {
    if (std::exchange(finished_, true)) return;
    if (std::exchange(playing_, false)) --context_.tally.playing;
    ++context_.tally.finished;
    Disconnect(CloseReason::Requested);
}

void Bot::OnDisconnected(CloseReason reason, std::string_view detail) {
    Fail(fmt::format("{}{}{}", ToString(reason), detail.empty() ? "" : ": ", detail));
}

}  // namespace tickroom
