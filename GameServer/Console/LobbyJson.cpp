#include "GameServer/Console/LobbyJson.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "GameServer/Admin/Traffic.h"
#include "GameServer/Lobby/Lobby.h"
#include "GameServer/Room/PlayRoom.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/Text.h"
#include "ServerCore/Base/Unicode.h"

namespace tickroom::detail {
namespace {

class TextSearch {
public:
    explicit TextSearch(const std::string& text) : folded_(FoldName(FitUtf8(text, 256))) {}

    bool IsIn(std::string_view text) const {
        return folded_.empty() || FoldName(FitUtf8(text, text.size())).find(folded_) != std::string::npos;
    }

private:
    const std::string folded_;
};

// Sorts only as many as are listed.
template <typename T, typename KeyOf, typename Describe>
ConsoleJson FirstOf(std::vector<T> found, const char* name, const KeyOf& keyOf, const Describe& describe) {
    const std::size_t count = std::min(found.size(), kMostListed);
    std::ranges::partial_sort(found, found.begin() + static_cast<std::ptrdiff_t>(count), {}, keyOf);
    ConsoleJson list = ConsoleJson::array();
    for (std::size_t index = 0; index < count; ++index) list.push_back(describe(found[index]));
    return {{"total", found.size()}, {name, std::move(list)}};
}

ConsoleJson PacketsAsJson(const Traffic& traffic) {
    ConsoleJson packets = ConsoleJson::array();
    for (const Traffic::Entry& entry : traffic.Snapshot()) {
        if (entry.packets[Traffic::In] + entry.packets[Traffic::Out] == 0) continue;
        packets.push_back({{"id", entry.packet.id},
                           {"name", entry.packet.name},
                           {"packets_in", entry.packets[Traffic::In]},
                           {"packets_out", entry.packets[Traffic::Out]},
                           {"bytes_in", entry.bytes[Traffic::In]},
                           {"bytes_out", entry.bytes[Traffic::Out]}});
    }
    return packets;
}

}  // namespace

ConsoleJson OverviewAsJson(const AdminView& view, const std::string& gameName) {
    Counters& counters = view.env.counters;
    const Timing& tickTimes = counters.TimingOf("rooms.tick");
    std::vector<std::uint64_t> tickCounts(Timing::kBoundsMs.size() + 1);
    std::uint64_t ticks = 0;
    for (std::size_t bucket = 0; bucket < tickCounts.size(); ++bucket) {
        tickCounts[bucket] = tickTimes.CountIn(bucket);
        ticks += tickCounts[bucket];
    }
    return {{"game", gameName},
            {"version", TICKROOM_VERSION},
            {"time_s", ToSeconds(view.env.clock.Now().time_since_epoch())},
            {"draining", view.lobby.GetLife() != Life::Serving},
            {"players", view.lobby.Players().All().size()},
            {"connections", view.countConnections()},
            {"rooms", view.lobby.Rooms().Seats().All().size()},
            {"save_lag_s", ToSeconds(view.saves.Lag())},
            {"ticks", ticks},
            {"tick_s", ToSeconds(tickTimes.Sum())},
            {"overruns", counters["rooms.overruns"].Value()},
            {"cpu_s", ToSeconds(ProcessorTime())},
            {"bytes_in", counters["bytes.received"].Value()},
            {"bytes_out", counters["bytes.sent"].Value()},
            {"tick_bounds_ms", Timing::kBoundsMs},
            {"tick_counts", tickCounts},
            {"packets", PacketsAsJson(view.traffic)}};
}

ConsoleJson FindPlayers(Lobby& lobby, const std::string& text) {
    const TextSearch search(text);
    std::vector<const LobbyPlayer*> found;
    for (const auto& [id, player] : lobby.Players().All()) {
        const bool isInRoom = player.Room() && (player.Room()->id == text || player.Room()->type.name == text);
        if (isInRoom || std::to_string(id) == text || search.IsIn(player.info.name)) found.push_back(&player);
    }
    const auto nameOf = [](const LobbyPlayer* player) { return std::string_view(player->info.name); };
    return FirstOf(std::move(found), "players", nameOf, [](const LobbyPlayer* player) -> ConsoleJson {
        const Listing* room = player->Room();
        return {{"id", std::to_string(player->info.id)},
                {"name", player->info.name},
                {"guest", IsGuest(player->info.id)},
                {"room", room ? ConsoleJson(room->id) : ConsoleJson()},
                {"room_type", room ? ConsoleJson(room->type.name) : ConsoleJson()},
                {"address", player->Link() ? ConsoleJson(player->Link()->Address().Host()) : ConsoleJson()}};
    });
}

ConsoleJson FindRooms(Lobby& lobby, const std::string& text, bool isSlowestFirst) {
    // The cost is read once, since it changes while the list is sorted.
    using Found = std::pair<const Listing*, Duration>;
    const TextSearch search(text);
    std::vector<Found> found;
    for (const std::unique_ptr<Listing>& listing : lobby.Rooms().Seats().All()) {
        if (search.IsIn(listing->type.name) || search.IsIn(listing->id))
            found.emplace_back(listing.get(), listing->room->LastTickCost());
    }
    const auto keyOf = [&](const Found& it) {
        return std::tuple(isSlowestFirst ? -it.second : Duration::zero(), std::string_view(it.first->type.name),
                          std::string_view(it.first->id));
    };
    return FirstOf(std::move(found), "rooms", keyOf, [](const Found& it) -> ConsoleJson {
        const RoomInfo room = it.first->Info();
        return {{"id", room.id},
                {"type", room.type},
                {"options", room.options},
                {"players", room.players},
                {"capacity", room.capacity},
                {"private", room.isPrivate},
                {"locked", room.isLocked},
                {"tick_ms", ToMilliseconds(it.second)},
                {"tick_period_ms", ToMilliseconds(it.first->room->TickPeriod())}};
    });
}

}  // namespace tickroom::detail
