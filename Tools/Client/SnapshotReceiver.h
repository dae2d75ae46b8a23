#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "Protocol/PackedReader.h"
#include "Tools/Client/Conversation.h"
#include "Tools/Client/Detail/ClientLane.h"

namespace tickroom::detail {

// The part of a Conversation that takes packed snapshots from the session and the lane, and keeps the two in one order.
//
// A datagram counts only if it has the serial of the last snapshot that came on the session. So it never overtakes what
// it builds on, and none from an earlier room is taken. The other way round, the session's packets are held back behind
// an S_WAIT until the snapshot that they follow has come.
class SnapshotReceiver {
public:
    explicit SnapshotReceiver(Conversation& conversation) : conversation_(conversation), reader_(conversation.world_) {}

    static SnapshotReceiver& Of(Conversation& conversation) { return *conversation.snapshots_; }

    // What the next hello asks for. The carrier is null for no lane.
    bool asksForPacked = true;
    std::unique_ptr<LaneCarrier> carrier;
    // For a bot that is to cost little: it acknowledges every snapshot, and keeps no things or rows.
    bool skipsThings = false;

    void OpenLane(const wire::Lane& offer);
    void CloseLane() { lane_.reset(); }
    // False without a lane. Otherwise it sends the frame one way or the other.
    bool SendInput(std::uint32_t sequence, const SendBuffer& frame);
    // As ClientLane::Tend.
    void Tend();

    void OnSessionSnapshot(const wire::S_PACKED_SNAPSHOT& snapshot);
    void OnDatagram(ConstBytes datagram);
    void OnWait(std::uint32_t tick);
    // For each packet of the session. True if it has kept the packet, which it then passes on when its turn comes.
    bool HoldBack(std::uint16_t id, ConstBytes body);
    // The snapshot that is awaited will never come. What is held goes on, but for the rows, which need it.
    void StopWaiting();

    void OnRoomChanged();

    // Whether the last snapshot came as datagrams.
    bool IsOnLane() const { return isOnLane_; }
    // Of the newest snapshot of which all parts have been applied. 0 before the first, and with plain snapshots.
    std::uint32_t WholeTick() const { return wholeTick_; }
    const PackedReader& Reader() const { return reader_; }

private:
    // A snapshot has no more, since its budget is smaller than that many datagrams.
    static constexpr std::uint32_t kMostParts = 128;

    struct Part {
        std::uint64_t number = 0;
        std::unique_ptr<wire::S_PACKED_SNAPSHOT> message = std::make_unique<wire::S_PACKED_SNAPSHOT>();
    };

    struct HeldPacket {
        std::uint16_t id;
        SendBuffer body;
    };

    void ApplyParts();
    bool Apply(const PackedSnapshot& snapshot, bool cameAsDatagrams);
    void Release();
    void SendStrandedInputs();

    Conversation& conversation_;
    PackedReader reader_;
    std::optional<ClientLane> lane_;
    std::uint32_t serial_ = 0;
    std::uint32_t wholeTick_ = 0;
    bool isOnLane_ = false;

    // The first `partCount_` are those that have come of one snapshot. The others only keep their memory.
    std::vector<Part> parts_;
    std::size_t partCount_ = 0;
    std::vector<const wire::S_PACKED_SNAPSHOT*> inOrder_;

    // Packets are held while this is later than wholeTick_.
    std::uint32_t awaitedTick_ = 0;
    std::vector<HeldPacket> held_;
    std::size_t heldBytes_ = 0;
};

}  // namespace tickroom::detail
