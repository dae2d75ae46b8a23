#include "GameServer/Console/ReplayStage.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <ios>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "GameServer/Console/SceneJson.h"
#include "GameServer/Room/GameDefinition.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Job/JobSystem.h"

namespace tickroom::detail {

std::ifstream OpenReplay(const std::string& path) {
    std::ifstream file(PathFromUtf8(path), std::ios::binary);
    if (!file) throw Error(std::generic_category().message(errno));
    return file;
}

ReplayStage::ReplayStage(std::string path, const GameDefinition& game, JobSystem& jobs)
    : path_(std::move(path)), game_(game), jobs_(jobs) {}

ConsoleJson ReplayStage::Answer(const ConsoleQuery& query) {
    const std::optional<std::uint64_t> wanted = query.Number("tick");
    if (!player_ || !wanted) {
        std::ifstream counted = OpenReplay(path_);
        const std::uint64_t ticks = ReplayPlayer::CountTicks(counted);
        Rewind();
        firstTick_ = player_->Tick();
        lastTick_ = firstTick_ + ticks;
    }
    const std::uint64_t tick = std::clamp(wanted.value_or(0), firstTick_, lastTick_);
    if (tick < player_->Tick()) Rewind();
    WindTowards(tick);

    const RoomSight room = player_->Sight();
    if (const std::string thing = query.Text("thing"); !thing.empty()) {
        if (player_->Tick() < tick) throw Failure("the replay has not reached that tick yet", Reason::Busy);
        return ObjectAsJson(room.scene, game_.Replication(), thing);
    }
    ConsoleJson json =
        writer_.Write(RoomPicture::Take(room, query.Number("player").value_or(0)), query.Text("scenery"));
    json["replay"] = {
        {"room", player_->Result().room},
        {"first_tick", firstTick_},
        {"last_tick", lastTick_},
        {"compared", player_->Result().wasCompared},
        {"differs_at", firstDifference_ ? ConsoleJson(firstDifference_->differsAt.value_or(0)) : ConsoleJson()},
        {"difference", firstDifference_ ? firstDifference_->difference : ""}};
    return json;
}

void ReplayStage::Rewind() {
    player_.reset();
    file_ = OpenReplay(path_);
    player_ = std::make_unique<ReplayPlayer>(file_, game_, jobs_);
}

void ReplayStage::WindTowards(std::uint64_t tick) {
    const Clock& clock = jobs_.Env().clock;
    const TimePoint deadline = clock.Now() + kLongestWinding;
    try {
        while (player_->Tick() < tick && clock.Now() < deadline) {
            if (!player_->PlayTick()) throw Error("the file has become shorter");
            if (!firstDifference_ && player_->Result().differsAt) firstDifference_ = player_->Result();
        }
    } catch (...) {
        player_.reset();
        throw;
    }
}

}  // namespace tickroom::detail
