#pragma once

#include <deque>
#include <random>

#include "Tools/Client/Conversation.h"
#include "Tools/DummyClient/Bot.h"

namespace tickroom {

// The scenarios "rooms" and "crowd": joins a room, runs at full speed with one input in each tick, turns about once a
// second, and decodes all that it sees. Latency runs from when an input was due until a snapshot acknowledges it.
class RunnerBot final : public Bot, private Conversation {
public:
    RunnerBot(const BotContext& context, RoomRequest room);

    TimePoint Act(TimePoint due) override;
    void WindDown() override;

private:
    enum class Stage { Joining, Playing, Collecting, Leaving };

    struct SentInput {
        std::uint32_t sequence;
        TimePoint due;
    };

    void Begin(Stage stage);
    void Run(TimePoint due);
    void LeaveIfAnswered();

    void OnConnected() override;
    void OnPacket(std::uint16_t id, ConstBytes body) override;

    void Transmit(const SendBuffer& frame) override { Send(frame); }
    void OnFault(std::string_view what) override { Fail(what); }
    void OnGoodbye(Reason /*reason*/, const std::string& text) override { Fail("sent away: " + text); }
    void OnSnapshot() override;

    std::minstd_rand random_;
    Stage stage_ = Stage::Joining;
    TimePoint stageSince_;
    Input input_;
    std::deque<SentInput> unanswered_;
};

}  // namespace tickroom
