#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "GameServer/Host/Detail/LanePacer.h"
#include "ServerCore/Base/Environment.h"
#include "ServerCore/Io/IoCore.h"

namespace tickroom {

class DatagramPort;

namespace wire {
class ClientDatagram;
}

namespace detail {

class Budget;
class RandomSource;
class Traffic;

// What all lanes of one server use. It outlasts them.
struct LaneServices {
    const Clock& clock;
    RandomSource& random;
    LaneCipher& cipher;
    Traffic& traffic;
    DatagramPort* port;
    Counter& rejected;
    Counter& opened;
    Counter& moved;
    Counter& fallbacks;
    Counter& slowedSnapshots;
};

// The server's end of one connection's UDP lane. Any thread: the I/O threads receive, and the client's room sends.
//
//                  the client echoes a challenge
//     Closed ---------------------------------------> Open
//            <---------------------------------------
//                  an acknowledgement is overdue
//
// While it is closed, snapshots go on the session. While it is open they go to the address that has echoed, and a
// challenge to another address can move it there. Inputs are taken from every authentic datagram, in either state.
class ServerLane final : public SnapshotLane {
public:
    ServerLane(const LaneServices& services, const LaneOffer& offer)
        : services_(services), seal_(DatagramSeal::End::Server, offer, services.cipher) {}

    const LaneOffer& Offer() const { return seal_.Offer(); }

    // False, with nothing changed or charged, for a datagram that is not the client's own or has come before. Also
    // false for one that is over the budget. Otherwise the caller is to take the inputs from the message.
    bool Receive(const Datagram& datagram, Budget& budget, TimePoint now, wire::ClientDatagram& message);

    Plan PlanSnapshot(Duration tickPeriod) override;
    void BeginVisit() override;
    std::uint64_t Enqueue(ConstBytes message) override;
    void Flush() const;

private:
    enum class State { Closed, Open };

    struct Path {
        NetAddress peer;
        NetAddress local;

        bool operator==(const Path&) const = default;
    };

    struct Challenge {
        Path path;
        std::uint64_t value;
        TimePoint madeAt;
    };

    // The rest is called under the lock.
    void ValidatePath(const Datagram& datagram, std::uint64_t echo, TimePoint now);
    void SendChallenge(const Path& path, TimePoint now);
    void FallBack(TimePoint now);
    void Send(const Path& path, ConstBytes message);

    const LaneServices& services_;

    std::mutex mutex_;  // guards what follows
    State state_ = State::Closed;
    Path path_;  // the last that has echoed
    DatagramSeal seal_;
    DatagramWindow acknowledged_;
    // When the tick in hand was planned, which spares each datagram a look at the clock.
    TimePoint plannedAt_;
    LanePacer pacer_;

    std::optional<Challenge> challenge_;
    TimePoint challengedAt_;
    TimePoint openedAt_;
    // A path that has broken is not tried again before this. The pause doubles while it keeps breaking.
    TimePoint retryAt_;
    Duration pause_{};
};

}  // namespace detail
}  // namespace tickroom
