#include "Tools/DummyClient/Scenarios.h"

#include "Tools/DummyClient/ClassicBot.h"
#include "Tools/DummyClient/RunnerBot.h"

namespace tickroom {

namespace {

BotFactory Runners(const RunnerBot::Plan& plan) {
    return [plan](const BotContext& context) { return std::make_shared<RunnerBot>(context, plan); };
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
    };
}

}  // namespace tickroom
