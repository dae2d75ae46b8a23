#include "Tools/DummyClient/Scenarios.h"

#include "Tools/DummyClient/ClassicBot.h"
#include "Tools/DummyClient/RunnerBot.h"
#include "Tools/DummyClient/TalkerBot.h"

namespace tickroom {

namespace {

BotFactory Runners(const RunnerBot::Plan& plan) {
    return [plan](const BotContext& context) { return std::make_shared<RunnerBot>(context, plan); };
}

BotFactory Talkers(TalkerBot::Question question, Duration period) {
    return [=](const BotContext& context) { return std::make_shared<TalkerBot>(context, question, period); };
}

}  // namespace

Scenarios BuiltInScenarios() {
    return {
        {"classic", [](const BotContext& context) { return std::make_shared<ClassicBot>(context); }},
        {"rooms", Runners({{"field"}})},
        {"crowd",
         [](const BotContext& context) {
             return Runners({{"crowd", {{"players", std::to_string(context.clients)}}}})(context);
         }},
        {"town", Runners({.room = {"town"}, .resumes = true})},
        {"churn", Runners({.room = {"field"}, .meanStay = std::chrono::seconds(2)})},
        {"idle", Talkers(TalkerBot::Question::Ping, std::chrono::seconds(10))},
        {"chat", Talkers(TalkerBot::Question::Line, std::chrono::seconds(1))},
    };
}

}  // namespace tickroom
