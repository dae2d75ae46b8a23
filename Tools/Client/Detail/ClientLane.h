#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ServerCore/Base/SendBuffer.h"
#include "Tickroom.pb.h"
#include "Tools/Client/LaneCarrier.h"

namespace tickroom::detail {

// The client's end of a UDP lane. The server decides where snapshots go, and inputs follow them: they go as datagrams
// while snapshots come that way, and on the session otherwise. Meanwhile the lane probes, so that the server can open
// it.
class ClientLane {
public:
    ClientLane(LaneCarrier& carrier, const LaneOffer& offer);

    // If it is authentic, new and has a part of a snapshot, returns its number. It answers a challenge by itself.
    std::optional<std::uint64_t> Receive(ConstBytes datagram, wire::S_PACKED_SNAPSHOT& message);
    // That datagram's part has been applied.
    void Acknowledge(std::uint64_t number);
    // After each snapshot.
    void NoteSnapshot(bool cameAsDatagrams, std::uint32_t lastInput, Duration tickPeriod);
    void NoteRoomChanged();

    // The frame is a C_INPUT. False if it has not gone, and TakeStrandedInputs now has it.
    bool SendInput(std::uint32_t sequence, const SendBuffer& frame);
    // Once the lane has stopped carrying inputs: those that must go on the session. The server ignores what it has had.
    std::vector<SendBuffer> TakeStrandedInputs();

    // A few times a second or more: sends the probes, and the acknowledgements that no input has taken along.
    void Tend();

private:
    struct SentInput {
        std::uint32_t sequence;
        SendBuffer frame;
        // It is repeated in datagrams all the same, or a later input could overtake it and have it dropped.
        bool isOnSession;
    };

    bool CarriesInputs(TimePoint now) const { return now < carriesInputsUntil_; }
    void Send(TimePoint now, std::uint64_t echo = 0);

    LaneCarrier& carrier_;
    DatagramSeal seal_;
    DatagramWindow applied_;
    bool owesAcknowledgement_ = false;
    std::vector<SentInput> inputs_;  // that no snapshot has acknowledged, oldest first
    Duration tickPeriod_{};          // zero outside a room
    TimePoint carriesInputsUntil_;
    TimePoint sentAt_;
    int quickProbesLeft_ = 10;
    ByteList message_;
};

}  // namespace tickroom::detail
