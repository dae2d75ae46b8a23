#include "GameServer/Host/Detail/ServerLane.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>

#include "EngineServerHandler.h"
#include "GameServer/Admin/Traffic.h"
#include "GameServer/Login/Secrets.h"
#include "ServerCore/Base/Budget.h"
#include "ServerCore/Base/MemoryReserve.h"
#include "ServerCore/Net/DatagramPort.h"

namespace tickroom::detail {
namespace {

constexpr Duration kChallengeLife = std::chrono::seconds(5);
constexpr Duration kChallengePeriod = std::chrono::milliseconds(40);
constexpr Duration kFirstRetryPause = std::chrono::seconds(1);
// A path that has worked for this long starts again with the first pause.
constexpr Duration kLongestRetryPause = std::chrono::seconds(30);

static_assert(DatagramSeal::kMaxSealedBytes == kMaxDatagramBytes);

}  // namespace

bool ServerLane::Receive(const Datagram& datagram, Budget& budget, TimePoint now, wire::ClientDatagram& message) {
    DatagramSeal::Buffer buffer;
    const std::lock_guard lock(mutex_);
    const std::optional<DatagramSeal::Opened> opened = seal_.Open(datagram.bytes, buffer);
    if (!opened) {
        services_.rejected.Add();
        return false;
    }
    if (!budget.TrySpend(Cost::Packets, 1, now) || !budget.TrySpend(Cost::Bytes, datagram.bytes.size(), now))
        return false;
    if (!ParsePacket(opened->message, message) || message.newest_applied() > seal_.LastSealed()) {
        services_.rejected.Add();
        return false;
    }

    acknowledged_.Add({message.newest_applied(), ~message.missed()});
    pacer_.NoteAcknowledged(acknowledged_, now);
    // An older datagram that was held up on the way must not move the lane back.
    if (opened->isNewest) ValidatePath(datagram, message.echo(), now);
    return true;
}

// Anyone can put a stranger's address on a datagram, so snapshots go only to one that has proved that it hears us.
void ServerLane::ValidatePath(const Datagram& datagram, std::uint64_t echo, TimePoint now) {
    const Path from{datagram.peer, datagram.local};
    if (from == path_ && (state_ == State::Open || now < retryAt_)) return;
    if (challenge_ && (challenge_->path != from || now - challenge_->madeAt > kChallengeLife)) challenge_.reset();

    if (challenge_ && echo == challenge_->value) {
        (state_ == State::Open ? services_.moved : services_.opened).Add();
        state_ = State::Open;
        path_ = from;
        openedAt_ = now;
        pacer_.Restart(now - challenge_->madeAt, now);
        challenge_.reset();
    } else if (datagram.bytes.size() >= DatagramSeal::kShortestProbeBytes && now - challengedAt_ >= kChallengePeriod) {
        SendChallenge(from, now);
    }
}

// It keeps its value when it is repeated, since the echo of the first may be on its way.
void ServerLane::SendChallenge(const Path& path, TimePoint now) {
    if (!challenge_) challenge_ = Challenge{path, services_.random.Next() | 1, now};
    challengedAt_ = now;
    wire::S_PACKED_SNAPSHOT message;
    message.set_challenge(challenge_->value);
    Send(path, AsBytes(message.SerializeAsString()));
    Flush();
}

SnapshotLane::Plan ServerLane::PlanSnapshot(Duration tickPeriod) {
    const TimePoint now = services_.clock.Now();
    const std::lock_guard lock(mutex_);
    plannedAt_ = now;
    if (state_ == State::Open && pacer_.IsOverdue(tickPeriod, now)) FallBack(now);
    Plan plan = state_ == State::Open ? pacer_.Plan(tickPeriod) : Plan{};
    if (state_ == State::Open && pacer_.IsSlowed()) services_.slowedSnapshots.Add();
    plan.acknowledged = acknowledged_;
    return plan;
}

void ServerLane::FallBack(TimePoint now) {
    services_.fallbacks.Add();
    state_ = State::Closed;
    const bool hasWorkedLong = now - openedAt_ >= kLongestRetryPause;
    pause_ = hasWorkedLong ? kFirstRetryPause : std::clamp(2 * pause_, kFirstRetryPause, kLongestRetryPause);
    retryAt_ = now + pause_;
}

void ServerLane::BeginVisit() {
    const std::lock_guard lock(mutex_);
    pacer_.ForgetSent();
}

// The port and the I/O threads outlive a room that runs out of memory.
std::uint64_t ServerLane::Enqueue(ConstBytes message) {
    const MemoryReserve::Essential essential;
    services_.traffic.CountOut(EngineServerHandler::PKT_S_PACKED_SNAPSHOT, message.size());
    const std::lock_guard lock(mutex_);
    Send(path_, message);
    pacer_.NoteSent(seal_.LastSealed(), plannedAt_);
    return seal_.LastSealed();
}

void ServerLane::Send(const Path& path, ConstBytes message) {
    DatagramSeal::Buffer buffer;
    services_.port->Enqueue(Offer().id, {path.peer, path.local, seal_.Seal(message, buffer)});
}

void ServerLane::Flush() const {
    services_.port->Flush(Offer().id);
}

}  // namespace tickroom::detail
