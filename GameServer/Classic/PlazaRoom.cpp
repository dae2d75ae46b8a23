#include "GameServer/Classic/PlazaRoom.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "GameServer/Classic/ClassicPackets.h"
#include "GameServer/Classic/PlazaMovement.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Text.h"
#include "ServerCore/Job/JobSystem.h"

namespace tickroom {
namespace {

struct Player {
    ObjectId id = 0;
    std::string name;
};

class RelayMoves final : public System {
public:
    RelayMoves(SystemAccess& access, ClassicView& view) : players_(access), view_(view) {
        access.Writes<ClassicView>();
    }

    void Run() override {
        players_.Each([&](const Player& player, const Pose& pose, const MoveReport& report) {
            if (report.applied) view_.Move({player.id, pose});
        });
    }

private:
    Query<const Player, const Pose, const MoveReport> players_;
    ClassicView& view_;
};

}  // namespace

PlazaRoom::PlazaRoom(JobSystem& jobs, std::string name, const PlazaOptions& options, ChatRecorder& chat)
    : Room(jobs, std::move(name), {.tickPeriod = options.tickPeriod, .seed = options.seed}),
      options_(options),
      chat_(chat),
      linesRefused_(jobs.Env().counters["chat.room_busy"]),
      chatBudgetBytes_(options.chatBurstBytes) {
    if (options.level) level_.emplace(options.level);
    Systems().Add<FollowReports>({.name = "FollowReports", .layer = 0}, options.runSpeedCmPerS,
                                 level_ ? &*level_ : nullptr);
    Systems().Add<RelayMoves>({.name = "RelayMoves", .layer = 1}, view_);
}

void PlazaRoom::Enter(ObjectId player, std::string name, std::shared_ptr<ClassicViewer> viewer) {
    TICKROOM_ASSERT(IsCurrent());
    const Pose pose = level_ ? level_->OnGround(PickSpawnPoint()) : PickSpawnPoint();
    view_.Add({player, pose}, std::move(viewer));
    view_.Broadcast(classic::SystemLine(fmt::format("{} has entered.", name)));
    players_[player] = GetWorld().Spawn(Player{player, std::move(name)}, pose, MoveReport{}, MoveBudget{},
                                        Footing{pose, pose.z - kSpawnCentre.z});
}

void PlazaRoom::Leave(ObjectId player) {
    const Entity entity = Find(player);
    if (!entity) return;
    view_.Remove(player);
    view_.Broadcast(classic::SystemLine(fmt::format("{} has left.", GetWorld().Get<const Player>(entity).name)));
    GetWorld().Despawn(entity);
    players_.erase(player);
}

void PlazaRoom::Move(ObjectId player, const Pose& pose) {
    if (const Entity entity = Find(player)) GetWorld().Get<MoveReport>(entity).Submit(pose);
}

void PlazaRoom::Jump(ObjectId player) {
    if (Find(player)) view_.Jump(player);
}

void PlazaRoom::Chat(ObjectId player, const std::string& text) {
    const Entity entity = Find(player);
    if (!entity) return;
    if (chatBudgetBytes_ <= 0) {
        linesRefused_.Add();
        view_.Tell(player, classic::LineRefused("the room is too busy"));
        return;
    }
    // The client shows the line alone, so a line break in it could pass for another speaker.
    const std::string& name = GetWorld().Get<const Player>(entity).name;
    const SendBuffer line = classic::Chat(player, fmt::format("{}: {}", name, EscapeControls(text)));
    chatBudgetBytes_ -= static_cast<double>(line.Size());
    view_.Broadcast(line);
    chat_.Record(Name(), name, text);
}

void PlazaRoom::SendUpdates() {
    view_.Flush();
    const double earnedBytes = options_.chatBytesPerS * ToSeconds(options_.tickPeriod);
    chatBudgetBytes_ = std::min(chatBudgetBytes_ + earnedBytes, options_.chatBurstBytes);
}

Entity PlazaRoom::Find(ObjectId player) const {
    TICKROOM_ASSERT(IsCurrent());
    const auto found = players_.find(player);
    return found == players_.end() ? Entity() : found->second;
}

Pose PlazaRoom::PickSpawnPoint() {
    Random& random = GetScene().GetRandom();
    const Vec2 direction = random.Direction();
    // The root spreads the points evenly over the disc, and the margin keeps rounding inside it.
    const Vec2 point = direction * ((kSpawnRadiusCm - 1) * std::sqrt(random.Fraction()));
    return {point.x, point.y, kSpawnCentre.z, kSpawnCentre.yaw, kSpawnCentre.state};
}

}  // namespace tickroom
