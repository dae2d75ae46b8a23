#include "GameServer/Console/Playground.h"

#include <fmt/format.h>
#include <chrono>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Admin/Traffic.h"
#include "GameServer/Console/PlaygroundPlayer.h"
#include "GameServer/Login/Secrets.h"
#include "GameServer/Room/GameDefinition.h"

namespace tickroom::detail {
namespace {

constexpr Duration kPollPeriod = std::chrono::milliseconds(10);

std::vector<PacketInfo> PacketsOf(const Traffic& traffic) {
    std::vector<PacketInfo> packets;
    for (const Traffic::Entry& entry : traffic.Snapshot()) packets.push_back(entry.packet);
    return packets;
}

}  // namespace

Playground::Playground(JobSystem& jobs, const ConsoleSetup& setup, std::string loginSecret)
    : JobQueue(jobs, "playground"),
      setup_(setup),
      loginSecret_(std::move(loginSecret)),
      messages_(PacketsOf(setup.view.traffic), setup.calls) {}

Playground::~Playground() = default;

ConsoleJson Playground::Describe() const {
    ConsoleJson types = ConsoleJson::array();
    for (const RoomType* type : setup_.game.RoomTypes()) {
        if (type->clientsMayJoin) types.push_back({{"name", type->name}, {"options", type->options}});
    }
    ConsoleJson json = messages_.Describe();
    json["room_types"] = std::move(types);
    return json;
}

ConsoleJson Playground::AddPlayer(const ConsoleJson& body) {
    if (players_.size() == kMaxPlayers)
        throw Failure(fmt::format("the playground has {} players already", kMaxPlayers), Reason::Busy);
    if (!port_) port_ = setup_.openPlaygroundPort();
    ClientOptions options{.server = {.port = *port_},
                          .login = {kLoginMethod, body.value("name", ""), loginSecret_},
                          .gameVersion = setup_.game.clientVersion,
                          .resumeTimeout = Duration::zero(),
                          .useUdp = false};
    // Not a count, which would give a page that has outlived a restart somebody else's player.
    SecureRandom random;
    const std::string key = std::to_string(random.Next());
    auto player = std::make_unique<PlaygroundPlayer>(setup_.view.env.clock, messages_, std::move(options));
    if (players_.empty()) poller_ = DoTimer(Every{.period = kPollPeriod, .maxCatchUp = 0}, &Playground::PollAll);
    players_[key] = std::move(player);
    setup_.view.env.log.Info("admin: the playground has a new player");
    return {{"key", key}};
}

ConsoleJson Playground::Act(const std::string& key, const std::string& action, const ConsoleJson& body) {
    const auto found = players_.find(key);
    if (found == players_.end()) throw Failure("that test player has gone", Reason::NotFound);
    PlaygroundPlayer& player = *found->second;
    if (action == "sync") return player.Sync(body);
    if (action == "join") {
        player.Join(body);
    } else if (action == "send") {
        player.Send(body);
    } else if (action == "call") {
        player.Call(body);
    } else if (action == "quit") {
        players_.erase(found);
        if (players_.empty()) poller_.Cancel();
    } else {
        throw Failure("there is no such route", Reason::NotFound);
    }
    return ConsoleJson::object();
}

void Playground::RemoveAll() {
    players_.clear();
    poller_.Cancel();
}

void Playground::PollAll() {
    std::erase_if(players_, [](const auto& entry) { return entry.second->TimeSinceSync() > kIdleTime; });
    for (const auto& [key, player] : players_) player->Poll();
    if (players_.empty()) poller_.Cancel();
}

}  // namespace tickroom::detail
