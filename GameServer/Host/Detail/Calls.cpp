#include "GameServer/Host/Detail/Calls.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Host/Detail/SessionLink.h"
#include "GameServer/Lobby/Lobby.h"
#include "GameServer/Room/GameDefinition.h"
#include "GameServer/Room/PendingReply.h"
#include "Protocol/ServerPackets.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kMaxQuotedCallNameBytes = 200;

}  // namespace

void Calls::Add(const std::string& name, Serve serve) {
    if (!servedOutside_.emplace(name, std::move(serve)).second)
        throw Error(fmt::format("Server::OnCall has been given {} twice", name));
}

void Calls::AddThoseOfRooms(const GameDefinition& game) {
    for (const RoomType* type : game.RoomTypes()) {
        for (const auto& [name, handler] : type->handlers) {
            if (handler.kind != RoomHandler::Kind::Call) continue;
            if (servedOutside_.contains(name))
                throw Error(fmt::format("{} is served by both the server and the room type '{}'", name, type->name));
            servedInRooms_.insert(name);
        }
    }
}

Result<> Calls::Admit(const SessionLink& link, const std::string& name) const {
    if (!servedOutside_.contains(name) && !servedInRooms_.contains(name)) {
        env_.counters["calls.unknown"].Add();
        return Failure(
            fmt::format("this game has no call '{}'", EscapeControls(FitUtf8(name, kMaxQuotedCallNameBytes))),
            Reason::NotFound);
    }
    if (link.openCalls < kMaxOpen) return {};
    env_.counters["calls.too_many"].Add();
    return Failure(fmt::format("{} of your calls have no answer yet", kMaxOpen), Reason::Busy);
}

std::vector<std::string> Calls::Names() const {
    std::vector<std::string> names(servedInRooms_.begin(), servedInRooms_.end());
    for (const auto& [name, serve] : servedOutside_) names.push_back(name);
    return names;
}

void Calls::Begin(const std::shared_ptr<SessionLink>& link, Lobby& lobby, Request call) const {
    if (const Result<> admitted = Admit(*link, call.name); !admitted) {
        Answer(*link, call.number, admitted.AsFailure());
        return;
    }
    ++link->openCalls;
    // A call for a room waits in the link, so a strong reference would keep the two alive.
    const auto answer = [this, weakLink = std::weak_ptr(link),
                         number = call.number](const Result<std::string>& result) {
        const std::shared_ptr<SessionLink> caller = weakLink.lock();
        if (!caller) return;
        --caller->openCalls;
        Answer(*caller, number, result);
    };
    // The lobby keeps the time, since the game queue may be what is late.
    const std::shared_ptr<PendingReply> pending = PendingReply::Open(env_, call.name, lobby, timeLimit_, answer);

    bool isPosted = false;
    if (const auto outside = servedOutside_.find(call.name); outside != servedOutside_.end()) {
        isPosted = gameQueue_.DoAsync(
            [pending, &serve = outside->second, player = link->player.load(), body = std::move(call.body)] {
                pending->Serve(PendingReply::Asker::Player,
                               [&](PendingReply::Answer reply) { serve(player, body, std::move(reply)); });
            });
    } else {
        isPosted = link->PostCall(
            {{link->player, std::move(call.name), std::move(call.body)}, pending->Reply(), call.lastTick});
        if (isPosted && !link->isInARoom) lobby.DoEssential(&Lobby::RefuseStrandedCalls, LinkRef(link));
    }
    if (!isPosted) pending->Finish(Failure("too many calls are waiting to be served", Reason::Busy));
}

void Calls::Answer(SessionLink& link, std::uint32_t number, const Result<std::string>& result) const {
    if (!result) {
        env_.counters["calls.failed"].Add();
        link.Send(packets::Refused(number, result.reason, result.error));
        return;
    }
    try {
        link.Send(packets::Reply(number, *result));
        env_.counters["calls.served"].Add();
    } catch (const Error& error) {
        env_.log.Error("the reply to a call cannot be sent: {}", error.what());
        Answer(link, number, Failure("the reply is too large to send", Reason::Failed));
    }
}

}  // namespace tickroom::detail
