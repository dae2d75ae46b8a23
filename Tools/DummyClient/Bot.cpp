#include "Tools/DummyClient/Bot.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "Tools/DummyClient/DelayLine.h"
#include "Tools/DummyClient/Tally.h"

namespace tickroom {

void Bot::BeginPlaying() {
    if (!finished_ && !std::exchange(playing_, true)) ++context_.tally.playing;
    Arrive();
}

void Bot::Arrive() {
    if (!std::exchange(hasArrived_, true)) ++context_.tally.arrived;
}

void Bot::RecordAnswer(TimePoint due) {
    Tally& tally = context_.tally;
    const Duration latency = Now() - due;
    tally.recentLatency.Record(latency);
    if (tally.IsInWindow(due)) tally.latency.Record(latency);
}

void Bot::CountSnapshot(std::size_t thingsInView) {
    Tally& tally = context_.tally;
    const TimePoint now = Now();
    const std::optional<TimePoint> last = std::exchange(lastSnapshotAt_, now);
    if (!tally.IsInWindow(now)) return;
    ++tally.snapshots;
    if (last) tally.snapshotGap.Record(now - *last);
    if (TookSnapshotFromLane()) ++tally.snapshotsByUdp;
    if (!keepsThings_) return;
    ++tally.snapshotsDecoded;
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
    if (!Retire()) return;
    ++context_.tally.finished;
    Arrive();
}

void Bot::HandOver(std::shared_ptr<Bot> successor, Duration pause, std::optional<NetAddress> server) {
    successor->server_ = server;
    successor->hasArrived_ = hasArrived_;
    if (Retire()) context_.replace(std::move(successor), Now() + pause);
}

void Bot::OnPacket(std::uint16_t id, ConstBytes body) {
    ++context_.tally.packetsReceived;
    if (context_.delayLine.IsOff()) {
        OnMessage(id, body);
        return;
    }
    heard_ = context_.delayLine.Add(Now(), heard_, [self = SharedBot(), id, kept = ByteList(body.begin(), body.end())] {
        if (!self->finished_) self->OnMessage(id, kept);
    });
}

void Bot::OnDisconnected(CloseReason reason, std::string_view detail) {
    const auto tell = [self = SharedBot(),
                       why = fmt::format("{}{}{}", ToString(reason), detail.empty() ? "" : ": ", detail)] {
        if (!self->finished_) self->OnLost(why);
    };
    if (context_.delayLine.IsOff()) {
        tell();
    } else {
        context_.delayLine.Add(Now(), heard_, tell);
    }
}

}  // namespace tickroom
