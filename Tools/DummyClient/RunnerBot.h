#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <random>
#include <string>

#include "Tools/DummyClient/PlayerBot.h"

namespace tickroom {

// The scenarios "rooms" and "crowd": joins a room, runs at full speed with one input in each tick, turns about once a
// second, and decodes all that it sees. Latency runs from when an input was due until a snapshot acknowledges it.
class RunnerBot final : public PlayerBot {
public:
    struct Plan {
        RoomRequest room;
        // Whether a lost connection is resumed, in place of being an error.
        bool resumes = false;
        // Set for a bot that takes over after one was lost.
        std::string lostRoom;
        TimePoint lostAt;
        // Unless zero, it quits after up to twice this time in play, and a new guest takes its place.
        Duration meanStay{};
        // Unless zero, it turns back when it is this far from the centre.
        float leash = 0;
    };

    RunnerBot(const BotContext& context, Plan plan);

    TimePoint Act(TimePoint due) override;
    void WindDown() override;

private:
    enum class Stage { Joining, Playing, Collecting, Leaving };

    struct SentInput {
        std::uint32_t sequence;
        TimePoint due;
    };

    void Begin(Stage stage);
    void JoinAnewIfRoomIsGone();
    void Run(TimePoint due);
    void LeaveIfAnswered();
    void ResumeOrFail(Reason reason, const std::string& error);

    std::shared_ptr<PlayerBot> MakeSuccessor() override;
    void OnConnected() override;
    void OnGoodbye(Reason reason, const std::string& text) override;
    void OnLost(const std::string& why) override;
    void OnSnapshot() override;
    void OnPong(const Pong& pong) override;

    Plan plan_;
    std::minstd_rand random_;
    Stage stage_ = Stage::Joining;
    const TimePoint madeAt_;
    TimePoint stageSince_;
    // After a resume: since when it has had a welcome but no room, and whether it has given up on that room.
    std::optional<TimePoint> outsideSince_;
    bool hasJoinedAnew_ = false;
    TimePoint nextPingAt_;
    Duration stay_ = Duration::max();
    Input input_;
    std::deque<SentInput> unanswered_;
};

}  // namespace tickroom
