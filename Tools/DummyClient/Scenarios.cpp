#include "Tools/DummyClient/Scenarios.h"

#include "Tools/DummyClient/ClassicBot.h"
#include "Tools/DummyClient/RunnerBot.h"

namespace tickroom {

Scenarios BuiltInScenarios() {
    return {
        {"classic", [](const BotContext& context) { return std::make_shared<ClassicBot>(context); }},
        {"rooms", [](const BotContext& context) { return std::make_shared<RunnerBot>(context, RoomRequest{"field"}); }},
        {"crowd",
         [](const BotContext& context) {
             return std::make_shared<RunnerBot>(context,
                                                RoomRequest{"crowd", {{"players", std::to_string(context.clients)}}});
         }},
    };
}

}  // namespace tickroom
