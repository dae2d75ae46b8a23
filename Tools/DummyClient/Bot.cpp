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

// False if it had already.
bool Bot::Retire() {
    if (std::exchange(finished_, true)) return false;
    if (std::exchange(playing_, false)) --context_.tally.playing;
    if (isDialled_) Disconnect(CloseReason::Requested);
    return true;
}

void Bot::Finish() {
    if (Retire()) ++context_.tally.finished;
}

void Bot::HandOver(std::shared_ptr<Bot> successor, Duration pause) {
    if (Retire()) context_.replace(std::move(successor), Now() + pause);
}

void Bot::OnDisconnected(CloseReason reason, std::string_view detail) {
    if (!finished_) OnLost(fmt::format("{}{}{}", ToString(reason), detail.empty() ? "" : ": ", detail));
}

}  // namespace tickroom
