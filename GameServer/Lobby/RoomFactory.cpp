#include "GameServer/Lobby/RoomFactory.h"

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "GameServer/Room/PlayRoom.h"
#include "ServerCore/Base/MemoryReserve.h"

namespace tickroom::detail {

RoomFactory::RoomFactory(JobSystem& jobs, const GameDefinition& game, RoomHost& host, const Settings& settings)
    : jobs_(jobs),
      game_(game),
      host_(host),
      settings_(settings),
      overrunLog_(std::make_shared<OverrunLog>(jobs.Env())) {
    for (const auto& [name, type] : game.roomTypes_) currentMapsByType_[name] = DigestMaps(game, type);
}

std::shared_ptr<PlayRoom> RoomFactory::Make(const RoomType& type, RoomStart start, RoomTraits traits) const {
    start.tickPeriod = type.tickPeriod > Duration::zero() ? type.tickPeriod : settings_.tickPeriod;
    const PlayRoomSettings settings{std::move(traits), settings_.savePeriod, settings_.ticksPerHash, overrunLog_};
    return std::make_shared<PlayRoom>(jobs_, game_, std::move(start), settings, host_);
}

std::shared_ptr<PlayRoom> RoomFactory::MakeNew(const Listing& listing, std::uint64_t seed) const {
    const MemoryReserve::Expendable expendable;
    const RoomType& type = listing.type;
    return Make(type, {listing.id, type.name, listing.options, seed},
                {listing.isPrivate, listing.isLocked, listing.isServersOwn, currentMapsByType_.at(type.name)});
}

RestoredRoom RoomFactory::Restore(Checkpoint checkpoint) const {
    const MemoryReserve::Expendable expendable;
    const RoomType* type = game_.FindRoomType(checkpoint.start.type);
    if (!type) throw Error(fmt::format("this game has no room type '{}'", checkpoint.start.type));
    checkpoint.start.options.insert(type->options.begin(), type->options.end());
    RoomTraits& traits = checkpoint.traits;
    // If the checkpoint does not name a map, all that is known of it is how it is now.
    const MapDigests& currentMaps = currentMapsByType_.at(type->name);
    traits.maps.insert(currentMaps.begin(), currentMaps.end());

    auto listing = std::make_unique<Listing>(Listing{.type = *type,
                                                     .id = checkpoint.start.id,
                                                     .options = checkpoint.start.options,
                                                     .isPrivate = traits.isPrivate,
                                                     .isLocked = traits.isLocked,
                                                     .isServersOwn = traits.isServersOwn});
    listing->room = Make(*type, std::move(checkpoint.start), traits);
    std::vector<PlayerId> members = listing->room->Restore(checkpoint.hash);
    WarnOfChangedMaps(*listing->room, *type, traits.maps);
    return {std::move(listing), std::move(members)};
}

void RoomFactory::WarnOfChangedMaps(const PlayRoom& room, const RoomType& type, const MapDigests& saved) const {
    for (const auto& [name, digest] : currentMapsByType_.at(type.name)) {
        if (saved.at(name) == digest) continue;
        jobs_.Env().counters["checkpoints.old_map"].Add();
        if (type.onRestore) {
            jobs_.Env().log.Warning(
                "{} has changed since room {} was opened. That room keeps the old walls and objects, unless its "
                "onRestore has placed the map again",
                name, room.Name());
            continue;
        }
        jobs_.Env().log.Warning(
            "{} has changed since room {} was opened, and that room keeps the old walls and objects. New rooms get the "
            "new map: let this one close, or have its scene send CloseRoom",
            name, room.Name());
    }
}

}  // namespace tickroom::detail
