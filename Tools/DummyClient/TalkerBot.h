#pragma once

#include <deque>

#include "Tools/DummyClient/PlayerBot.h"

namespace tickroom {

// The scenarios "idle" and "chat": a guest who asks one thing in each period, and times the answer.
class TalkerBot final : public PlayerBot {
public:
    // A ping from outside any room, or a line to its room.
    enum class Question { Ping, Line };

    TalkerBot(const BotContext& context, Question question, Duration period);

    TimePoint Act(TimePoint due) override;
    void WindDown() override;

private:
    void OnReady();
    void OnAnswer();
    void QuitIfAnswered();

    void OnPong(const Pong& /*pong*/) override { OnAnswer(); }

    const Question question_;
    const Duration period_;
    // When each unanswered question was due. The first is the login.
    std::deque<TimePoint> unanswered_;
    bool hasSpread_ = false;
    bool isReady_ = false;
    bool isWindingDown_ = false;
};

}  // namespace tickroom
