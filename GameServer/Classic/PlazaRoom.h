#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "GameServer/Classic/ClassicView.h"
#include "GameServer/Classic/PlazaLevel.h"
#include "GameServer/Room/ChatRecorder.h"
#include "GameServer/Room/Room.h"

namespace tickroom {

struct PlazaOptions {
    Duration tickPeriod = std::chrono::milliseconds(50);
    double runSpeedCmPerS = 500;
    std::uint32_t seed = 0;  // for spawn points
    // Every line goes to every client, so together the speakers could send more than a client may have waiting.
    double chatBytesPerS = 65'536;
    double chatBurstBytes = 131'072;
    // The mesh of a level, or null.
    std::shared_ptr<const NavMesh> level{};
};

// The room of classic clients. Everyone sees everyone, and there are no walls unless it has a level.
//
// The public functions are its jobs. What they say about the world is plain data, and one that names a player who is
// not here does nothing.
class PlazaRoom final : public Room {
public:
    static constexpr float kSpawnRadiusCm = 200;
    static constexpr Pose kSpawnCentre = {.z = 100, .state = 1};

    PlazaRoom(JobSystem& jobs, std::string name, const PlazaOptions& options, ChatRecorder& chat);

    void Enter(ObjectId player, std::string name, std::shared_ptr<ClassicViewer> viewer);
    void Leave(ObjectId player);
    void Move(ObjectId player, const Pose& pose);
    void Jump(ObjectId player);
    void Chat(ObjectId player, const std::string& text);

private:
    void SendUpdates() override;

    Entity Find(ObjectId player) const;
    Pose PickSpawnPoint();

    const PlazaOptions options_;
    ChatRecorder& chat_;
    Counter& linesRefused_;
    double chatBudgetBytes_;  // one line may overdraw it
    std::optional<PlazaLevel> level_;
    ClassicView view_;
    std::unordered_map<ObjectId, Entity> players_;
};

}  // namespace tickroom
