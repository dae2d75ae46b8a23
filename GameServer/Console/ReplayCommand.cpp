#include "GameServer/Console/ReplayCommand.h"

#include <fmt/format.h>
#include <fstream>
#include <iostream>
#include <map>
#include <string>

#include "GameServer/Console/ReplayProtocol.h"
#include "GameServer/Console/ReplayStage.h"
#include "GameServer/Console/SceneJson.h"
#include "GameServer/Room/GameDefinition.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

bool PlayAndPrint(const ReplayCommand& command, const GameDefinition& game, JobSystem& jobs) {
    std::ifstream file = OpenReplay(command.path);
    ReplayPlayer player(file, game, jobs);
    if (command.untilTick && player.Tick() > *command.untilTick)
        throw Error(fmt::format("it begins after tick {}, in a room that was restored", player.Tick()));
    const auto isDone = [&] {
        return command.untilTick ? player.Tick() == *command.untilTick : player.Result().differsAt.has_value();
    };
    while (!isDone() && player.PlayTick()) {
    }
    if (command.untilTick && !isDone()) throw Error(fmt::format("it ends with tick {}", player.Tick()));

    const std::string verdict = EscapeControls(player.Result().ToText()) + "\n";
    if (command.dumps) {
        // Standard output then holds nothing but JSON, for diff or jq.
        PrintAndFlush(JsonText(SceneAsJson(player.Sight().scene, game.Replication()), 2) + "\n");
        WriteUnbuffered(StandardStream::Error, verdict);
    } else {
        PrintAndFlush(verdict);
    }
    return !player.Result().differsAt;
}

void AnswerTheConsole(const ReplayCommand& command, const GameDefinition& game, JobSystem& jobs) {
    ReplayStage stage(command.path, game, jobs);
    for (std::string line; std::getline(std::cin, line);) {
        HttpResponse response;
        try {
            response.body =
                JsonText(stage.Answer({ConsoleJson::parse(line).get<std::map<std::string, std::string>>()}));
        } catch (...) {
            response = CurrentExceptionAsResponse();
            response.body = JsonText(ConsoleJson::parse(response.body));
        }
        PrintAndFlush(fmt::format("{}{}{}\n", kReplayAnswerMark, response.status, response.body));
    }
}

}  // namespace

bool RunReplayCommand(const ReplayCommand& command, const GameDefinition& game, JobSystem& jobs) {
    try {
        if (!command.isForConsole) return PlayAndPrint(command, game, jobs);
        AnswerTheConsole(command, game, jobs);
        return true;
    } catch (const Error& error) {
        throw Error(fmt::format("cannot replay {}: {}", command.path, error.what()));
    }
}

}  // namespace tickroom::detail
