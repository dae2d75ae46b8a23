#include "Tools/Client/SnapshotReceiver.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "EngineClientHandler.h"

namespace tickroom::detail {
namespace {

using Ids = EngineClientHandler;

// A server falls back to the session within a second or two, and has sent far less by then.
constexpr std::size_t kMostHeldBytes = std::size_t{64} * 1024 * 1024;

bool EndsTheVisit(std::uint16_t id) {
    return id == Ids::PKT_S_JOINED || id == Ids::PKT_S_LEFT || id == Ids::PKT_S_GOODBYE || id == Ids::PKT_S_REDIRECT;
}

}  // namespace

void SnapshotReceiver::OpenLane(const wire::Lane& offer) {
    if (!carrier || lane_) return;
    LaneOffer taken{offer.id(), static_cast<std::uint16_t>(offer.port())};
    if (offer.client_key().size() != taken.clientKey.size() || offer.server_key().size() != taken.serverKey.size()) {
        conversation_.OnFault("a lane whose keys have the wrong size");
        return;
    }
    std::ranges::copy(AsBytes(offer.client_key()), taken.clientKey.begin());
    std::ranges::copy(AsBytes(offer.server_key()), taken.serverKey.begin());
    lane_.emplace(*carrier, taken);
}

void SnapshotReceiver::Tend() {
    if (!lane_) return;
    SendStrandedInputs();
    lane_->Tend();
}

void SnapshotReceiver::SendStrandedInputs() {
    for (const SendBuffer& frame : lane_->TakeStrandedInputs()) conversation_.Transmit(frame);
}

bool SnapshotReceiver::SendInput(std::uint32_t sequence, const SendBuffer& frame) {
    if (!lane_) return false;
    if (!lane_->SendInput(sequence, frame)) SendStrandedInputs();
    return true;
}

void SnapshotReceiver::OnSessionSnapshot(const wire::S_PACKED_SNAPSHOT& snapshot) {
    serial_ = snapshot.serial();
    partCount_ = 0;
    const wire::S_PACKED_SNAPSHOT* const only = &snapshot;
    if (!Apply({{&only, 1}}, false)) return;
    Release();
    reader_.SetRowsTick(snapshot.tick());
}

// The parts of a snapshot leave together, so those that have not come by the last are taken for lost.
void SnapshotReceiver::OnDatagram(ConstBytes datagram) {
    if (!lane_) return;
    if (partCount_ == parts_.size()) parts_.emplace_back();
    const std::size_t place = partCount_;
    const std::optional<std::uint64_t> number = lane_->Receive(datagram, *parts_[place].message);
    if (!number) return;
    parts_[place].number = *number;
    const wire::S_PACKED_SNAPSHOT& snapshot = *parts_[place].message;
    const std::uint32_t appliedTick = conversation_.world_.Tick();
    const std::uint32_t openTick = partCount_ > 0 ? parts_[0].message->tick() : snapshot.tick();
    if (appliedTick == 0 || snapshot.serial() != serial_ || snapshot.tick() <= appliedTick ||
        snapshot.tick() < openTick || partCount_ == kMostParts) {
        return;
    }

    if (snapshot.tick() > openTick) {
        ApplyParts();
        std::swap(parts_[0], parts_[place]);
    }
    ++partCount_;
    if (!snapshot.more()) ApplyParts();
    Release();
}

void SnapshotReceiver::ApplyParts() {
    inOrder_.clear();
    for (const Part& part : std::span(parts_).first(std::exchange(partCount_, 0))) {
        inOrder_.push_back(part.message.get());
        lane_->Acknowledge(part.number);
    }
    std::ranges::sort(inOrder_, {}, &wire::S_PACKED_SNAPSHOT::part);
    Apply({inOrder_, !inOrder_.back()->more() && inOrder_.back()->part() + 1 == inOrder_.size()}, true);
}

// False after a fault.
bool SnapshotReceiver::Apply(const PackedSnapshot& snapshot, bool cameAsDatagrams) {
    Conversation& owner = conversation_;
    owner.entered_.clear();
    const auto noteEntered = [&owner](const Thing& thing) { owner.entered_.push_back(&thing); };
    const char* fault = !owner.room_  ? "a snapshot outside a room"
                        : skipsThings ? reader_.ApplyHead(snapshot)
                                      : reader_.Apply(snapshot, noteEntered, owner.callbacks.onThingLeft);
    if (fault) {
        owner.OnFault(fault);
        return false;
    }
    const wire::S_PACKED_SNAPSHOT& head = *snapshot.parts.front();
    isOnLane_ = cameAsDatagrams;
    if (snapshot.hasAllParts) wholeTick_ = head.tick();
    if (lane_) lane_->NoteSnapshot(cameAsDatagrams, owner.world_.LastInput(), owner.tickPeriod_);
    owner.FinishSnapshot(head.has_own_step() ? &head.own_step() : nullptr);
    return true;
}

void SnapshotReceiver::OnWait(std::uint32_t tick) {
    awaitedTick_ = tick;
    reader_.SetRowsTick(tick);
}

// A snapshot on the session is what ends a wait after a fallback. A pong that waited would spoil the round trip.
bool SnapshotReceiver::HoldBack(std::uint16_t id, ConstBytes body) {
    if (awaitedTick_ <= wholeTick_ || id == Ids::PKT_S_PACKED_SNAPSHOT || id == Ids::PKT_S_PONG) return false;
    if (EndsTheVisit(id)) {
        StopWaiting();
        return false;
    }
    heldBytes_ += sizeof(HeldPacket) + body.size();
    if (heldBytes_ > kMostHeldBytes) {
        conversation_.OnFault("packets without end behind a snapshot that does not come");
    } else {
        held_.push_back({id, SendBuffer::Copy(body)});
    }
    return true;
}

// Those behind another S_WAIT are held again.
void SnapshotReceiver::Release() {
    if (held_.empty() || awaitedTick_ > wholeTick_) return;
    heldBytes_ = 0;
    for (const HeldPacket& packet : std::exchange(held_, {})) conversation_.Receive(packet.id, packet.body.Bytes());
}

void SnapshotReceiver::StopWaiting() {
    awaitedTick_ = 0;
    std::erase_if(held_, [](const HeldPacket& it) { return it.id == Ids::PKT_S_WAIT || it.id == Ids::PKT_S_ROWS; });
    Release();
}

void SnapshotReceiver::OnRoomChanged() {
    wholeTick_ = awaitedTick_ = 0;
    isOnLane_ = false;
    partCount_ = heldBytes_ = 0;
    held_.clear();
    if (lane_) lane_->NoteRoomChanged();
}

}  // namespace tickroom::detail
