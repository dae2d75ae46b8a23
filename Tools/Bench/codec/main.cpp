// Moves 500 objects at 20 Hz for one viewer, at a precision of 0.001, and prints the bytes for each object and tick as
// JSON. The viewer decodes all of it, and its world is held against the scene.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <exception>
#include <memory>
#include <random>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "Protocol/PackedReader.h"
#include "ServerCore/Base/Frame.h"
#include "ServerCore/Job/JobSystem.h"
#include "Tickroom.pb.h"
#include "Tools/Bench/RoomRig.h"
#include "Tools/Bench/codec/Workloads.h"

namespace bench {
namespace {

using namespace tickroom;
using namespace tickroom::detail;

constexpr std::size_t kObjects = 500;
constexpr int kSettlingTicks = 40;
constexpr int kTicks = 1200;
constexpr Duration kTick = std::chrono::milliseconds(50);
// IPv4, UDP, the datagram's number and the tag.
constexpr std::size_t kDatagramOverheadBytes = 20 + 8 + 2 + LaneCipher::kTagBytes;

// A client on a lane without loss, whose acknowledgements take so many ticks.
class Viewer final : public DeafLink, public SnapshotLane {
public:
    Viewer(Schema schema, std::size_t ticksToAcknowledge) : acknowledgements_(ticksToAcknowledge) {
        lane = this;
        world.SetSchema(std::move(schema));
    }

    // The first snapshot goes on the session.
    void Enqueue(std::span<const SendBuffer> buffers) override {
        if (world.Tick() != 0 || serial == 0) return;
        const ConstBytes body = buffers.back().Bytes().subspan(FrameHeader::kSizeBytes);
        parts_.emplace_back().ParseFromString(std::string(AsText(body)));
    }

    std::uint64_t Enqueue(ConstBytes message) override {
        bytes += message.size() + kDatagramOverheadBytes;
        parts_.emplace_back().ParseFromString(std::string(AsText(message)));
        return ++lastNumber_;
    }

    void Flush() override {
        if (parts_.empty()) return;
        std::vector<const wire::S_PACKED_SNAPSHOT*> parts;
        parts.reserve(parts_.size());
        for (const wire::S_PACKED_SNAPSHOT& part : parts_) parts.push_back(&part);
        if (const char* fault = reader_.Apply({parts}, {}, {})) throw Error(fault);
        parts_.clear();
        acknowledgements_.pop_front();
        acknowledgements_.push_back({lastNumber_, ~std::uint64_t{0}});
    }

    Plan PlanSnapshot(Duration /*tickPeriod*/) override {
        return {Route::Datagrams, 16'384, acknowledgements_.front()};
    }
    void BeginVisit() override {}

    ReplicatedWorld world;
    std::size_t bytes = 0;

private:
    PackedReader reader_{world};
    std::deque<wire::S_PACKED_SNAPSHOT> parts_;
    std::uint64_t lastNumber_ = 0;
    std::deque<DatagramWindow> acknowledgements_;
};

double BytesForAnObjectAndTick(Movement (*makeMovement)(std::mt19937&), std::size_t ticksToAcknowledge) {
    GameDefinition game(".");
    game.Replication().SetPositionStep(0.001);
    game.Replication().AddComponent<Facing>("Facing", {{"yaw", &Facing::yaw, 0.1}, {"pitch", &Facing::pitch, 0.1}});
    game.AddRoomType({.name = "sky",
                      .view = {.budgetBytes = 32'768},
                      .onJoin = [](const RoomContext& room, const PlayerInfo&) { return room.scene.Create("eye"); }});
    ManualClock clock;
    SilentLogger log;
    Counters counters;
    NoHost host;
    JobSystem jobs({clock, log, counters}, {.workers = 0});
    const auto room = std::make_shared<PlayRoom>(jobs, game, RoomStart{.id = "1", .type = "sky", .tickPeriod = kTick},
                                                 PlayRoomSettings{.savePeriod = std::chrono::hours(1)}, host);
    const auto viewer = std::make_shared<Viewer>(game.Describe(), ticksToAcknowledge);
    room->Post(&PlayRoom::Begin, ReplaySink(), std::set<PlayerId>());
    room->Post(&PlayRoom::Join, PlayRoom::Entrant{.player = {1, "Eye"}, .link = viewer});
    room->Open();
    jobs.RunReady();

    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): runs should repeat
    std::vector<std::pair<GameObject, Movement>> objects;
    while (objects.size() < kObjects) {
        objects.emplace_back(room->SceneForTests().Create("object"), makeMovement(random));
        objects.back().first.Add(Networked{"Object"});
    }
    for (int tick = -kSettlingTicks; tick < kTicks; ++tick) {
        if (tick == 0) viewer->bytes = 0;
        for (const auto& [object, move] : objects) move(object, ToSeconds(kTick) * (tick + kSettlingTicks));
        clock.Advance(kTick);
        jobs.RunReady();
    }
    for (const auto& [object, move] : objects) {
        const Thing* thing = viewer->world.Find(object.Get<const Networked>()->cachedId);
        const Transform at = object.WorldTransform();
        if (!thing ||
            std::hypot(thing->X() - at.position.x, thing->Y() - at.position.y, thing->Height() - at.height) > 0.001F)
            throw Error("the viewer's world differs from the scene");
    }
    return static_cast<double>(viewer->bytes) / kObjects / kTicks;
}

}  // namespace
}  // namespace bench

int main() try {
    using namespace bench;
    std::vector<std::string> figures;
    for (const auto& [name, makeMovement] :
         {std::pair{"move_y", &MoveY}, std::pair{"all_axes", &AllAxes}, std::pair{"wander", &Wander}}) {
        figures.push_back(fmt::format(R"("{}": {})", name, BytesForAnObjectAndTick(makeMovement, 1)));
        figures.push_back(fmt::format(R"("{}_three_ticks_old": {})", name, BytesForAnObjectAndTick(makeMovement, 3)));
    }
    fmt::print("{{{}}}\n", fmt::join(figures, ", "));
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
