// How the lobby carries its players and rooms from one process to the next.

#include "GameServer/Host/Detail/Lobby.h"
#include "GameServer/Host/Detail/Records.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Room/Detail/PlayRoom.h"
#include "ServerCore/Base/Files.h"

namespace tickroom::detail {

void Lobby::Restore() {
    const auto keysOf = [&](Shelf shelf) { return saves_.WithStore([&](Store& store) { return store.Keys(shelf); }); };
    for (const std::string& key : keysOf(Shelf::Sessions)) {
        const std::string stored = saves_.ReadNow(Shelf::Sessions, key).value_or("");
        std::string state = saves_.ReadNow(Shelf::Characters, key).value_or("");
        try {
            SessionRecord session = SessionRecord::FromBytes(stored);
            Add({std::stoull(key), session.name, std::move(state)}).tokenHash = std::move(session.tokenHash);
        } catch (...) {
            env_.log.Warning("player {} cannot resume, and must log in again: {}", key, CurrentExceptionText());
        }
    }
    for (const std::string& id : keysOf(Shelf::Checkpoints)) {
        const std::string stored = saves_.ReadNow(Shelf::Checkpoints, id).value_or("");
        try {
            RestoreRoom(Checkpoint::FromBytes(stored));
        } catch (...) {
            SetAside(id, stored, CurrentExceptionText());
        }
    }
    std::vector<PlayerId> restored;
    restored.reserve(players_.size());
    for (const auto& [id, player] : players_) restored.push_back(id);
    for (const PlayerId id : restored) AwaitResume(players_.at(id));
}

void Lobby::RestoreRoom(Checkpoint checkpoint) {
    const RoomType* type = server_.Game().FindRoomType(checkpoint.start.type);
    if (!type) throw Error(fmt::format("this game has no room type '{}'", checkpoint.start.type));
    checkpoint.start.options.insert(type->options.begin(), type->options.end());
    auto listing = std::make_unique<Listing>(
        Listing{*type, checkpoint.start.id, checkpoint.start.options, checkpoint.isPrivate, checkpoint.isLocked});
    listing->room = MakeRoom(*listing, std::move(checkpoint.start));
    const std::vector<PlayerId> members =
        listing->room->Restore(checkpoint.hash, [&](PlayerId id) { return Find(id) && !Find(id)->room; });
    listing->seated.insert(members.begin(), members.end());
    Listing& adopted = matchmaker_.Adopt(std::move(listing));
    for (const PlayerId id : members) players_.at(id).room = &adopted;
    // Its checkpoint would never be brought up to date.
    if (!type->checkpoints) Save({adopted.id, {}, ""});
}

void Lobby::SetAside(const std::string& id, const std::string& bytes, const std::string& why) {
    const std::filesystem::path folder = PathFromUtf8(server_.Config().dataDir) / "damaged";
    std::string name = id;
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    const std::string path = PathToUtf8(folder / (name + ".checkpoint"));
    CreateFolder(folder);
    WriteWholeFile(path, bytes);
    Save({id, {}, ""});
    env_.counters["checkpoints.damaged"].Add();
    env_.log.Error("the checkpoint of room {} is set aside as {}: {}", id, path, why);
}

void Lobby::Suspend(std::function<void()> done) {
    isSuspending_ = true;
    onSuspended_ = std::move(done);
    std::vector<PlayerId> all;
    all.reserve(players_.size());
    for (const auto& [id, player] : players_) all.push_back(id);
    for (const PlayerId id : all) Advance(players_.at(id));
    SuspendRoomsOnceSettled();
}

void Lobby::SuspendRoomsOnceSettled() {
    if (!isSuspending_ || awaitedAnswers_ > 0) return;
    if (std::exchange(roomsAreSuspending_, true)) {
        if (onSuspended_) std::exchange(onSuspended_, nullptr)();
        return;
    }
    for (const std::unique_ptr<Listing>& listing : matchmaker_.All()) {
        ++awaitedAnswers_;
        listing->room->Close();
        listing->room->DoEssential(&PlayRoom::Suspend);
    }
    SuspendRoomsOnceSettled();
}

}  // namespace tickroom::detail
