// Where the lobby sends what players say.

#include "GameServer/Host/Detail/Lobby.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Room/Detail/PlayRoom.h"
#include "Protocol/ServerPackets.h"

namespace tickroom::detail {

void Lobby::Chat(const Link& link, ChatLine line) {
    LobbyPlayer* speaker = Find(link);
    if (!speaker) return;
    line.fromId = speaker->info.id;
    line.from = speaker->info.name;
    if (line.scope != ChatScope::Whisper) line.to.clear();
    try {
        Deliver(*speaker, line);
    } catch (const Refusal& refusal) {
        if (refusal.reason == Reason::Busy) env_.counters["chat.room_busy"].Add();
        link->Send(packets::Refused(0, refusal.reason, refusal.what()));
    }
}

void Lobby::Deliver(LobbyPlayer& speaker, const ChatLine& line) {
    const TimePoint now = env_.clock.Now();
    std::string place;
    if (line.scope == ChatScope::Room) {
        if (!speaker.room) throw Refusal(Reason::BadRequest, "you are in no room");
        const ServerConfig& config = server_.Config();
        std::optional<TokenBucket>& budget = speaker.room->chatBudget;
        if (!budget)
            budget.emplace(static_cast<double>(config.chat.roomBytesPerSecond), config.RoomChatBurstBytes(), now);
        const SendBuffer frame = packets::Chat(line);
        if (!budget->TryTake(now, static_cast<double>(frame.Size())) ||
            !speaker.room->room->DoLazily(&PlayRoom::Broadcast, frame)) {
            throw Refusal(Reason::Busy, "the room is too busy for your line");
        }
        place = speaker.room->room->Name();
    } else if (line.scope == ChatScope::Whisper) {
        const LobbyPlayer* hearer = FindByName(line.to);
        if (!hearer || !hearer->link) throw Refusal(Reason::NotFound, "nobody of that name is here");
        const SendBuffer frame = packets::Chat(line);
        hearer->Tell(frame);
        if (hearer != &speaker) speaker.Tell(frame);
        place = fmt::format("to {}", line.to);
    } else if (line.scope == ChatScope::Server) {
        if (!serverChatBudget_.TryTake(now)) throw Refusal(Reason::Busy, "the server is too busy for your line");
        Broadcast(packets::Chat(line));
        place = "server";
    } else {
        throw Refusal(Reason::BadRequest, "a player cannot speak in that scope");
    }
    server_.Chat().Record(place, line.from, line.text);
}

void Lobby::Announce(const std::string& text) {
    Broadcast(packets::Notice(text));
}

void Lobby::Broadcast(const SendBuffer& frames) {
    for (const auto& [id, player] : players_) {
        if (player.link) player.link->Enqueue({&frames, 1});
    }
    for (const auto& [id, player] : players_) {
        if (player.link) player.link->Flush();
    }
}

}  // namespace tickroom::detail
