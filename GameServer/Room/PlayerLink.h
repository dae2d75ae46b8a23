#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Replication/ClientLink.h"
#include "GameServer/Replication/SnapshotLane.h"
#include "GameServer/Room/RoomMessages.h"

namespace tickroom::detail {

// A message on its way from a client to a room. Only the message itself enters the simulation.
struct ClientMessage {
    GameMessage message;
    // Set for a call, whose name is the message's type. It may be called on any thread. Whoever makes it must fail the
    // call if every copy is dropped uncalled, as happens when a room runs out of memory or cannot save the caller.
    OnResult<std::string> reply{};
    // The tick of the snapshot to which the thing ids in a call refer.
    std::uint32_t lastTick = 0;
};

// One connection of a player. What the client sends waits here for the tick of whichever room the player is in, so an
// input costs no job. Any thread.
class PlayerLink : public ClientLink {
public:
    static constexpr std::size_t kMaxWaitingInputs = 64;
    // The ticks without an input that a player may make up for afterwards.
    static constexpr std::uint32_t kMaxCatchUpTicks = 10;
    static constexpr std::size_t kMaxWaitingMessageBytes = std::size_t{256} * 1024;

    PlayerLink() { inputs_.reserve(kInlineInputs); }

    virtual void Prefetch() const {}
    virtual std::size_t QueuedBytes() const = 0;
    virtual void Close(Reason reason, std::string_view text) = 0;
    void Send(const SendBuffer& frames);

    // One that is no later than the last is ignored. False if the oldest was dropped to make room.
    bool Post(const Input& input, std::string gameInput = {});
    // False, and dropped, if too many are waiting.
    bool Post(GameMessage message) { return PostCall({std::move(message)}); }
    // The same for a call. After false, its reply has not been called.
    bool PostCall(ClientMessage call);

    // A client's joins and leaves go through the lobby, and its messages go straight to a room. Barriers keep the two
    // in order. The I/O thread raises one for each join or leave, and the messages that follow wait behind it. The
    // lobby lifts it once the player is where that request has led. Barriers are numbered from 1.
    std::uint32_t NextBarrier() const { return raisedBarrier_ + 1; }
    void RaiseBarrier() { ++raisedBarrier_; }
    void LiftBarriers(std::uint32_t upTo);

    // Once in each tick. Appends what is due, and returns the number of the last input that is done with.
    std::uint32_t Take(PlayerId player, std::vector<SteerMessage>& steers, std::vector<ClientMessage>& messages);
    // Between ticks, as a player leaves or enters. Messages behind a barrier stay.
    std::vector<ClientMessage> TakeMessages(PlayerId player);
    // For a player whom no room serves. It drops what TakeMessages would give, and fails the calls among it.
    void DropMessages(const Failure& why);
    void DropInputs();

    std::atomic<Duration> tickCost{};
    // These two are set with the hello. The lane is null for a client without one, and lasts as long as the link.
    bool takesPackedSnapshots = false;
    SnapshotLane* lane = nullptr;

private:
    static constexpr std::size_t kInlineInputs = 2;

    struct WaitingInput {
        Input input;
        std::string gameInput;
    };

    struct WaitingMessage {
        ClientMessage sent;
        std::uint32_t barrier;
    };

    // Under the lock.
    void TakeDueMessages(PlayerId player, std::vector<ClientMessage>& messages);

    std::uint32_t raisedBarrier_ = 0;  // the I/O thread's own
    std::mutex mutex_;                 // guards what follows
    // The usual few inputs lie in the link itself, which spares both threads a cache miss.
    alignas(WaitingInput) std::array<std::byte, kInlineInputs * sizeof(WaitingInput)> inlineInputs_{};
    std::pmr::monotonic_buffer_resource inputMemory_{inlineInputs_.data(), inlineInputs_.size()};
    std::pmr::vector<WaitingInput> inputs_{&inputMemory_};
    std::vector<WaitingMessage> messages_;
    std::uint32_t liftedBarrier_ = 0;
    std::size_t messageBytes_ = 0;
    std::uint32_t lastPosted_ = 0;
    std::uint32_t credit_ = 0;
    Input lastTaken_;
};

}  // namespace tickroom::detail
