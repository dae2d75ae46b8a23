#include "GameServer/Room/Replay.h"

#include <fmt/format.h>

#include <istream>
#include <string>

#include "GameServer/Room/ReplayPlayer.h"

namespace tickroom {

std::string ReplayResult::ToText() const {
    if (differsAt) {
        return fmt::format("{}: tick {} differs; the last hash that matched is of tick {}{}{}", room, *differsAt,
                           lastMatchAt, difference.empty() ? "" : "; ", difference);
    }
    return fmt::format("{}: played {} ticks{}; {}", room, ticks,
                       wasCutShort ? ", up to where the file was cut short" : "",
                       wasCompared ? fmt::format("all {} hashes match", hashesMatched)
                                   : "it is of another version of the simulation, so no hash was compared");
}

ReplayResult PlayReplay(std::istream& file, const GameDefinition& game, JobSystem& jobs) {
    detail::ReplayPlayer player(file, game, jobs);
    while (!player.Result().differsAt && player.PlayTick()) {
    }
    return player.Result();
}

}  // namespace tickroom
