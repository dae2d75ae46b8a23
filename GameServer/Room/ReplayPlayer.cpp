#include "GameServer/Room/ReplayPlayer.h"

#include <cstdint>
#include <deque>
#include <istream>
#include <memory>
#include <optional>
#include <utility>
#include <variant>

#include "GameServer/Room/Detail/ReplayFormat.h"
#include "GameServer/Room/Detail/Simulation.h"
#include "ServerCore/Job/JobSystem.h"

namespace tickroom::detail {
namespace {

// The type may have gained options since.
RoomStart StartOf(const ReplayHeader& header, const GameDefinition& game) {
    RoomStart start = header.start;
    if (const RoomType* type = game.FindRoomType(start.type))
        start.options.insert(type->options.begin(), type->options.end());
    return start;
}

[[noreturn]] void RethrowAfter(std::uint64_t ticks) {
    throw Error(fmt::format("{} (after {} ticks)", CurrentExceptionText(), ticks));
}

}  // namespace

// A room that is never opened: the file ticks it.
class ReplayPlayer::ReplayRoom final : public Room {
public:
    ReplayRoom(JobSystem& jobs, const GameDefinition& game, std::unique_ptr<ReplayReader> reader, RoomStart start)
        : Room(jobs, fmt::format("{}-{}", start.type, start.id), Simulation::OptionsOf(game, start)),
          log_(jobs.Env().log),
          reader_(std::move(reader)),
          start_(std::move(start)),
          simulation_(log_, GetScene(), game, start_, [this](PlayerId, std::uint32_t) { return TakeThing(); }) {
        const ReplayHeader& header = reader_->Header();
        result_.room = Name();
        result_.wasCompared =
            header.engineVersion == kSimulationVersion && header.gameVersion == game.simulationVersion;
        for (const TableVersion& table : header.tables) simulation_.Resources().Switch(table);
        simulation_.Begin();
        if (!start_.checkpoint.empty()) simulation_.FinishRestoring();
        next_ = reader_->Next();
    }

    bool PlayTick() {
        const std::uint64_t before = result_.ticks;
        const auto isCheck = [](const ReplayEntry& entry) {
            return std::holds_alternative<SceneDigest>(entry) || std::holds_alternative<HashEntry>(entry);
        };
        while (next_ && (result_.ticks == before || isCheck(*next_))) {
            std::visit([this](auto& entry) { Play(entry); }, *next_);
            next_ = reader_->Next();
        }
        result_.wasCutShort = reader_->WasCutShort();
        return result_.ticks != before;
    }

    const ReplayResult& Result() const { return result_; }
    std::uint64_t SceneTick() { return GetScene().Time().tick; }
    RoomSight Sight() { return simulation_.Sight(); }

private:
    void Play(TickEntry& /*entry*/) {
        ++result_.ticks;
        Room::Tick();
        things_.clear();
    }

    void Play(ThingEntry& entry) { things_.push_back(entry.found); }
    void Play(GameInputEntry& /*entry*/) {}
    void Play(SceneDigest& entry) { digest_ = std::move(entry); }

    void Play(HashEntry& entry) {
        const std::optional<SceneDigest> digest = std::exchange(digest_, {});
        if (!result_.wasCompared || result_.differsAt) return;
        if (entry.hash == GetScene().Hash()) {
            ++result_.hashesMatched;
            result_.lastMatchAt = SceneTick();
            return;
        }
        result_.differsAt = SceneTick();
        if (digest) result_.difference = DescribeDifference(*digest, GetScene());
    }

    template <typename Message>
    void Play(Message& message) {
        try {
            simulation_.Apply(message);
        } catch (...) {
            log_.Debug("{}: a join was refused: {}", Name(), CurrentExceptionText());
        }
        things_.clear();
    }

    void SendUpdates() override { simulation_.EndTick(); }

    // A game that has changed may ask more or less often than it did.
    Entity TakeThing() {
        if (things_.empty()) return {};
        const Entity found = things_.front();
        things_.pop_front();
        return found;
    }

    Logger& log_;
    const std::unique_ptr<ReplayReader> reader_;
    const RoomStart start_;
    // The answers for the next tick or message.
    std::deque<Entity> things_;
    Simulation simulation_;
    // The first entry that has not been played.
    std::optional<ReplayEntry> next_;
    // Of the hash that comes next.
    std::optional<SceneDigest> digest_;
    ReplayResult result_;
};

ReplayPlayer::ReplayPlayer(std::istream& file, const GameDefinition& game, JobSystem& jobs) {
    auto reader = std::make_unique<ReplayReader>(file);
    RoomStart start = StartOf(reader->Header(), game);
    try {
        room_ = std::make_unique<ReplayRoom>(jobs, game, std::move(reader), std::move(start));
    } catch (...) {
        RethrowAfter(0);
    }
}

ReplayPlayer::~ReplayPlayer() = default;

bool ReplayPlayer::PlayTick() {
    try {
        return room_->PlayTick();
    } catch (...) {
        RethrowAfter(room_->Result().ticks);
    }
}

std::uint64_t ReplayPlayer::Tick() const {
    return room_->SceneTick();
}

const ReplayResult& ReplayPlayer::Result() const {
    return room_->Result();
}

RoomSight ReplayPlayer::Sight() const {
    return room_->Sight();
}

std::uint64_t ReplayPlayer::CountTicks(std::istream& file) {
    ReplayReader reader(file);
    std::uint64_t ticks = 0;
    try {
        while (const std::optional<ReplayEntry> entry = reader.Next()) {
            if (std::holds_alternative<TickEntry>(*entry)) ++ticks;
        }
    } catch (const Error&) {
        return ticks;
    }
    return ticks;
}

}  // namespace tickroom::detail
