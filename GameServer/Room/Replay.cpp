#include "GameServer/Room/Replay.h"

#include <cstdint>
#include <deque>
#include <istream>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "GameServer/Room/Detail/ReplayFormat.h"
#include "GameServer/Room/Detail/Simulation.h"
#include "ServerCore/Job/JobSystem.h"

namespace tickroom {
namespace {

using namespace detail;

// A room that is never opened: the file ticks it.
class ReplayRoom final : public Room {
public:
    ReplayRoom(JobSystem& jobs, const GameDefinition& game, const RoomStart& start,
               const std::vector<TableVersion>& tables, ReplayResult& result)
        : Room(jobs, result.room, Simulation::OptionsOf(game, start)),
          log_(jobs.Env().log),
          simulation_(log_, GetScene(), game, start, [this](PlayerId, std::uint32_t) { return TakeThing(); }),
          result_(result) {
        for (const TableVersion& table : tables) simulation_.Resources().Switch(table);
        simulation_.Begin();
        if (!start.checkpoint.empty()) simulation_.FinishRestoring();
    }

    void operator()(const TickEntry& /*entry*/) {
        ++result_.ticks;
        Tick();
        things_.clear();
    }

    void operator()(const ThingEntry& entry) { things_.push_back(entry.found); }

    void operator()(const GameInputEntry& /*entry*/) {}

    void operator()(const HashEntry& entry) {
        if (!result_.wasCompared) return;
        if (entry.hash != GetScene().Hash()) {
            result_.differsAt = GetScene().Time().tick;
            return;
        }
        ++result_.hashesMatched;
        result_.lastMatchAt = GetScene().Time().tick;
    }

    template <typename Message>
    void operator()(const Message& message) {
        try {
            simulation_.Apply(message);
        } catch (...) {
            log_.Debug("{}: a join was refused: {}", Name(), CurrentExceptionText());
        }
        things_.clear();
    }

private:
    void SendUpdates() override { simulation_.EndTick(); }

    // A game that has changed may ask more or less often than it did.
    Entity TakeThing() {
        if (things_.empty()) return {};
        const Entity found = things_.front();
        things_.pop_front();
        return found;
    }

    Logger& log_;
    // The answers for the next tick or message.
    std::deque<Entity> things_;
    Simulation simulation_;
    ReplayResult& result_;
};

}  // namespace

std::string ReplayResult::ToText() const {
    if (differsAt)
        return fmt::format("{}: tick {} differs; the last hash that matched is of tick {}", room, *differsAt,
                           lastMatchAt);
    return fmt::format("{}: played {} ticks{}; {}", room, ticks,
                       wasCutShort ? ", up to where the file was cut short" : "",
                       wasCompared ? fmt::format("all {} hashes match", hashesMatched)
                                   : "it is of another version of the simulation, so no hash was compared");
}

ReplayResult PlayReplay(std::istream& file, const GameDefinition& game, JobSystem& jobs) {
    ReplayReader reader(file);
    const ReplayHeader& header = reader.Header();
    ReplayResult result{
        .room = fmt::format("{}-{}", header.start.type, header.start.id),
        .wasCompared = header.engineVersion == kSimulationVersion && header.gameVersion == game.simulationVersion};
    // The type may have gained options since.
    RoomStart start = header.start;
    if (const RoomType* type = game.FindRoomType(start.type))
        start.options.insert(type->options.begin(), type->options.end());
    try {
        ReplayRoom room(jobs, game, start, header.tables, result);
        for (std::optional<ReplayEntry> entry; !result.differsAt && (entry = reader.Next());) std::visit(room, *entry);
    } catch (...) {
        throw Error(fmt::format("{} (after {} ticks)", CurrentExceptionText(), result.ticks));
    }
    result.wasCutShort = reader.WasCutShort();
    return result;
}

}  // namespace tickroom
