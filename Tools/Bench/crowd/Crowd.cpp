#include "Tools/Bench/crowd/Crowd.h"

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <functional>
#include <memory>
#include <random>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ServerCore/Base/Semaphore.h"
#include "ServerCore/Job/JobSystem.h"
#include "Tools/Bench/RoomRig.h"

namespace bench {
namespace {

using namespace tickroom;
using namespace tickroom::detail;

// It answers each tick with the next input at once, so that a run does not depend on timing.
class RunnerLink final : public DeafLink {
public:
    explicit RunnerLink(std::uint32_t seed) : random_(seed * 7919 + 1) {}

    void Enqueue(std::span<const SendBuffer> buffers) override {
        for (const SendBuffer& buffer : buffers) {
            bytesSent += buffer.Size();
            bytesHash = bytesHash * 31 + std::hash<std::string_view>()(AsText(buffer.Bytes()));
        }
    }

    void Flush() override {
        if (input_.sequence++ == 0 || random_() % 20 == 0) {
            input_.aim = static_cast<std::uint32_t>(random_() % (360 * Input::kAimPerDegree));
            const Vec2 move = Heading(static_cast<float>(input_.aim) / Input::kAimPerDegree) * Input::kFullMove;
            input_.moveX = static_cast<std::int32_t>(std::lround(move.x));
            input_.moveY = static_cast<std::int32_t>(std::lround(move.y));
        }
        Post(input_);
        if (onTick) onTick();
    }

    std::uint64_t bytesSent = 0;
    std::uint64_t bytesHash = 0;
    std::function<void()> onTick;

private:
    std::minstd_rand random_;
    Input input_;
};

}  // namespace

CrowdResult RunCrowd(const GameDefinition& game, const CrowdOptions& options) {
    const SystemClock clock;
    SilentLogger log;
    Counters counters;
    NoHost host;
    JobSystem jobs({clock, log, counters}, {.workers = options.workers});
    const RoomStart start{.id = "1",
                          .type = "crowd",
                          .options = {{"players", std::to_string(options.players)}, {"spawn", "anywhere"}},
                          .tickPeriod = options.tickPeriod};
    const auto room =
        std::make_shared<PlayRoom>(jobs, game, start, PlayRoomSettings{.savePeriod = std::chrono::hours(1)}, host);
    room->Post(&PlayRoom::Begin, ReplaySink(), std::set<PlayerId>());
    std::vector<std::shared_ptr<RunnerLink>> links;
    for (std::uint32_t id = 1; id <= options.players; ++id) {
        links.push_back(std::make_shared<RunnerLink>(id));
        room->Post(&PlayRoom::Join,
                   PlayRoom::Entrant{.player = {id, "Bot" + std::to_string(id)}, .link = links.back()});
    }

    CrowdResult result;
    Semaphore done;
    std::clock_t cpuBefore = 0;
    const auto onTick = [&] {
        const std::uint64_t tick = room->SceneForTests().Time().tick;
        const std::clock_t cpu = std::clock();
        if (tick > 1 && tick <= options.ticks) {
            result.tickMs.push_back(ToMilliseconds(links.front()->tickCost.load()));
            result.cpuMs.push_back(1000.0 * static_cast<double>(cpu - cpuBefore) / CLOCKS_PER_SEC);
        }
        cpuBefore = cpu;
        if (tick != options.ticks) return;
        for (const std::shared_ptr<RunnerLink>& link : links) {
            result.bytesSent += link->bytesSent;
            result.bytesHash = result.bytesHash * 31 + link->bytesHash;
        }
        result.sceneHash = room->SceneForTests().Hash();
        done.Post();
    };
    room->DoEssential([&] { links.back()->onTick = onTick; });
    room->Open();
    done.Wait();
    jobs.Stop();
    return result;
}

}  // namespace bench
