#pragma once

#include <random>

#include "Tools/Client/Conversation.h"
#include "Tools/DummyClient/Bot.h"

namespace tickroom {

// One in ten of the scenario "rude": joins a room of "rooms", misbehaves there, and comes back when its connection has
// ended. It measures nothing, and being thrown out is no error.
class RudeBot final : public Bot, private Conversation {
public:
    enum class Manner { SlowReader, HalfFrame, Flood, Reset };
    static constexpr std::size_t kManners = 4;

    RudeBot(const BotContext& context, Manner manner, std::uint32_t visit = 0);

    TimePoint Act(TimePoint due) override;
    void WindDown() override;

private:
    void Misbehave();
    void ComeBack();
    Duration UpTo(std::chrono::milliseconds most);

    void OnConnected() override;
    void OnMessage(std::uint16_t id, ConstBytes body) override { Receive(id, body); }
    void OnLost(const std::string& why) override;
    void Transmit(const SendBuffer& frame) override { Send(frame); }
    void OnFault(std::string_view what) override { Fail(what); }
    void OnGoodbye(Reason /*reason*/, const std::string& /*text*/) override { ComeBack(); }

    const Manner manner_;
    const std::uint32_t visit_;
    std::mt19937 random_;
    TimePoint misbehavesAt_ = TimePoint::max();
    TimePoint leavesAt_ = TimePoint::max();
    bool wasConnected_ = false;
    bool hasMisbehaved_ = false;
};

}  // namespace tickroom
