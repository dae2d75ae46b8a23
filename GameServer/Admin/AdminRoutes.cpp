#include "GameServer/Admin/AdminRoutes.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Admin/MetricTable.h"
#include "GameServer/Admin/Metrics.h"
#include "GameServer/Admin/RouteTable.h"
#include "GameServer/Lobby/Lobby.h"
#include "GameServer/Login/LoginStore.h"
#include "GameServer/Login/Records.h"
#include "GameServer/Room/PlayRoom.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMaxEntitiesShown = 100'000;
constexpr double kLongestBanSeconds = 100.0 * 365 * 24 * 3600;

struct Call {
    const AdminView& view;
    Lobby& lobby;
    std::string argument;  // The path after a route that ends in a slash.
    Json body;
    Respond respond;
};

HttpResponse Answer(const Json& json, unsigned status = 200) {
    return {status, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n", "application/json"};
}

bool IsDraining(const Call& call) {
    return call.lobby.GetLife() != Life::Serving;
}

// Answers the call with whatever the function throws.
template <typename Function>
void AnswerErrors(const Call& call, Function function) {
    try {
        function();
    } catch (const Refusal& refusal) {
        call.respond(AdminError(refusal.reason == Reason::NotFound ? 404 : 400, refusal.what()));
    } catch (const Json::exception& error) {
        call.respond(AdminError(400, error.what()));
    } catch (const Error& error) {
        call.respond(AdminError(503, error.what()));
    }
}

Json Describe(const Listing& listing) {
    const RoomInfo room = listing.Info();
    return {{"id", room.id},           {"type", room.type},         {"options", room.options},
            {"players", room.players}, {"capacity", room.capacity}, {"private", room.isPrivate},
            {"locked", room.isLocked}};
}

Json DescribeEntities(Scene& scene) {
    Json entities = Json::array();
    for (const Entity entity : scene.GetWorld().Entities()) {
        if (entities.size() == kMaxEntitiesShown) break;
        Json described{{"id", ToString(entity)}, {"components", scene.GetWorld().TypesOf(entity)}};
        if (const GameObject object = scene.ObjectOf(entity)) {
            described.update({{"name", object.Name()},
                              {"tag", object.Tag()},
                              {"active", object.IsActive()},
                              {"x", object.Position().x},
                              {"y", object.Position().y}});
        }
        entities.push_back(std::move(described));
    }
    return entities;
}

void ShowRoom(const Call& call) {
    const Listing* listing = call.lobby.Rooms().Seats().Find(call.argument);
    if (!listing) throw Refusal(Reason::NotFound, "there is no room with that id");
    const bool isAsked = listing->room->DoAsync(
        &PlayRoom::Inspect, [room = Describe(*listing), respond = call.respond](const RoomSight& sight) mutable {
            Scene& scene = sight.scene;
            room.update({{"tick", scene.Time().tick},
                         {"schedule", scene.Systems().ToText()},
                         {"fixed_schedule", scene.FixedSystems().ToText()},
                         {"entity_count", scene.GetWorld().EntityCount()},
                         {"entities", DescribeEntities(scene)}});
            respond(Answer(room));
        });
    if (!isAsked) call.respond(AdminError(503, "the room is too busy"));
}

void ListRooms(const Call& call) {
    Json rooms = Json::array();
    for (const std::unique_ptr<Listing>& listing : call.lobby.Rooms().Seats().All())
        rooms.push_back(Describe(*listing));
    call.respond(Answer(rooms));
}

void ListPlayers(const Call& call) {
    Json players = Json::array();
    for (const auto& [id, player] : call.lobby.Players().All()) {
        players.push_back({{"id", id},
                           {"name", player.info.name},
                           {"guest", IsGuest(id)},
                           {"room", player.Room() ? Json(player.Room()->id) : Json()},
                           {"address", player.Link() ? Json(player.Link()->Address().Host()) : Json()}});
    }
    call.respond(Answer(players));
}

void ListServers(const Call& call) {
    Json servers = Json::array();
    const auto add = [&](const ServerRecord& server, std::string_view state, std::uint64_t load, std::size_t rooms) {
        servers.push_back({{"epoch", server.epoch},
                           {"host", server.endpoint.host},
                           {"port", server.endpoint.port},
                           {"state", state},
                           {"load", load},
                           {"rooms", rooms}});
    };
    if (const Peers& peers = call.lobby.GetPeers(); peers.IsCluster()) {
        const Matchmaker& seats = call.lobby.Rooms().Seats();
        const char* state = IsDraining(call) ? "draining" : "serving";
        add({peers.OwnEpoch(), peers.OwnEndpoint()}, peers.CanMovePlayers() ? state : "cut off", seats.Load(),
            seats.All().size());
    }
    for (const auto& [epoch, peer] : call.lobby.GetDirectory().Peers()) {
        add(peer.server,
            !peer.isResponsive         ? "silent"
            : peer.advert.takesPlayers ? "serving"
                                       : "draining",
            peer.advert.load, peer.advert.rooms.size());
    }
    call.respond(Answer(servers));
}

// Calls the function with the player whom the body names, in a job of the lobby. A name that is not here is looked up
// on the store's thread, so the lobby does not wait for it.
void WithPlayer(const Call& call, const std::function<void(const Call&, PlayerId)>& act) {
    const Json& player = call.body.at("player");
    if (player.is_number_unsigned()) {
        act(call, player);
    } else if (const LobbyPlayer* here = call.lobby.Players().FindByName(player)) {
        act(call, here->info.id);
    } else {
        call.view.saves.DoEssential([call, act, name = player.get<std::string>()] {
            AnswerErrors(call, [&] {
                const std::vector<Account> named = call.view.accounts.FindByName(name);
                if (named.empty())
                    throw Refusal(Reason::NotFound, "nobody of that name is here or has a password; give their id");
                call.lobby.DoEssential(
                    [call, act, id = named.front().id] { AnswerErrors(call, [&] { act(call, id); }); });
            });
        });
    }
}

void KickById(const Call& call, PlayerId id) {
    if (!call.lobby.Players().Find(id) && !call.lobby.GetPeers().IsCluster())
        throw Refusal(Reason::NotFound, "that player is not here");
    call.lobby.Command({.kind = Mail::Kind::Kick,
                        .player = id,
                        .reason = Reason::Kicked,
                        .text = call.body.value("reason", "an operator has removed you")});
    call.respond(Answer({{"kicked", id}}));
}

// A guest has a new id each time, so they are banned by their address.
std::string BanKeyOf(const Call& call, PlayerId id) {
    if (!IsGuest(id)) return BanRecord::KeyOfPlayer(id);
    const LobbyPlayer* guest = call.lobby.Players().Find(id);
    if (!guest || guest->address.empty())
        throw Refusal(Reason::NotFound, "that guest is not connected; ban their address");
    const NetAddress address = guest->Link() ? guest->Link()->Address() : NetAddress::Parse(guest->address).value();
    if (call.view.proxies.Contains(address))
        throw Refusal(Reason::BadRequest,
                      "that guest's proxy has not said where they are, so a ban would hit all who use it");
    return BanRecord::KeyOfAddress(guest->address);
}

// Calls the function with the key of the address or the player that the body names.
void WithBanKey(const Call& call, void (*act)(const Call&, const std::string& key)) {
    if (!call.body.contains("address")) {
        WithPlayer(call, [act](const Call& resumed, PlayerId id) { act(resumed, BanKeyOf(resumed, id)); });
        return;
    }
    const std::optional<NetAddress> address = NetAddress::Parse(call.body["address"]);
    if (!address) throw Refusal(Reason::BadRequest, "the address must be one of IPv4 or IPv6");
    act(call, BanRecord::KeyOfAddress(address->Subscriber().Host()));
}

void WriteBan(const Call& call, const std::string& key, std::optional<std::string> value) {
    const char* verb = value ? "banned" : "unbanned";
    WriteBatch batch;
    batch.rows[{Shelf::Bans, key}] = std::move(value);
    call.view.saves.Write(std::move(batch), [respond = call.respond, verb, key] { respond(Answer({{verb, key}})); });
}

void Unban(const Call& call, const std::string& key) {
    WriteBan(call, key, std::nullopt);
}

void Ban(const Call& call, const std::string& key) {
    const double seconds = call.body.value("seconds", kLongestBanSeconds);
    if (seconds <= 0) throw Refusal(Reason::BadRequest, "'seconds' must be above 0");
    const BanRecord ban{call.body.value("reason", "you are banned"),
                        call.view.env.clock.WallNow() + std::chrono::duration_cast<WallTime::duration>(
                                                            FromSeconds(std::min(seconds, kLongestBanSeconds)))};
    WriteBan(call, key, ban.ToBytes());
    call.lobby.Command({.kind = Mail::Kind::Ban, .text = ban.reason, .banKey = key});
}

void Announce(const Call& call) {
    const std::string text = call.body.at("text");
    call.lobby.Command(
        {.kind = Mail::Kind::Announce, .text = FitUtf8(text, Mail::kMaxNoticeBytes), .isForAllConnections = true});
    call.respond(Answer({{"announced", text}}));
}

void Drain(const Call& call) {
    call.lobby.SetDraining(call.body.value("draining", true));
    call.respond(Answer({{"draining", IsDraining(call)}, {"players", call.lobby.Players().All().size()}}));
}

void ShowReadiness(const Call& call) {
    const bool canSave = !call.view.saves.IsFailing() && !call.lobby.Rooms().HasRoomWithoutCheckpoint() &&
                         call.lobby.GetPeers().IsTableUp();
    const char* obstacle = IsDraining(call) ? "draining" : !canSave ? "cannot save" : nullptr;
    if (call.view.isStoreDamaged()) obstacle = "the store is damaged";
    call.respond(obstacle ? HttpResponse{503, fmt::format("{}\n", obstacle)} : HttpResponse{200, "ready\n"});
}

struct Route {
    std::string_view method;
    std::string_view path;
    void (*handle)(const Call&);
    // That its body may have. A misspelt one would leave a default in force, such as a ban for good.
    std::array<std::string_view, 4> keys{};
};

// All run in the lobby, so that even /healthz shows that the workers are alive.
constexpr Route kRoutes[] = {
    {"GET", "/healthz",
     [](const Call& call) {
         call.respond({200, "ok\n"});
     }},
    {"GET", "/readyz", ShowReadiness},
    {"GET", "/metrics",
     [](const Call& call) {
         call.respond({200, FormatMetrics(call.view), "text/plain; version=0.0.4; charset=utf-8"});
     }},
    {"GET", "/rooms", ListRooms},
    {"GET", "/rooms/", ShowRoom},
    {"GET", "/players", ListPlayers},
    {"GET", "/servers", ListServers},
    {"POST", "/kick", [](const Call& call) { WithPlayer(call, KickById); }, {"player", "reason"}},
    {"POST", "/ban", [](const Call& call) { WithBanKey(call, Ban); }, {"player", "address", "reason", "seconds"}},
    {"POST", "/unban", [](const Call& call) { WithBanKey(call, Unban); }, {"player", "address"}},
    {"POST", "/announce", Announce, {"text"}},
    {"POST", "/drain", Drain, {"draining"}},
};

void Handle(const Route& route, const Call& call) {
    AnswerErrors(call, [&] {
        for (const auto& [key, value] : call.body.items()) {
            if (std::ranges::find(route.keys, key) == route.keys.end())
                throw Refusal(Reason::BadRequest, fmt::format("{} takes no '{}'", route.path, key));
        }
        route.handle(call);
    });
}

Respond Appending(std::string text, Respond respond) {
    return [more = std::move(text), send = std::move(respond)](HttpResponse response) {
        if (response.status == 200) response.body += more;
        send(response);
    };
}

// Deep nesting would exhaust the stack when the value is copied.
Json ParseBody(const std::string& text) {
    if (std::ranges::count(text, '[') + std::ranges::count(text, '{') > 1000) return {};
    return text.empty() ? Json::object() : Json::parse(text, nullptr, false);
}

}  // namespace

unsigned StatusOf(Reason reason) {
    switch (reason) {
        case Reason::BadRequest: return 400;
        case Reason::NotFound: return 404;
        case Reason::Failed: return 500;
        case Reason::ConnectionLost: return 502;
        case Reason::Busy:
        case Reason::Shutdown: return 503;
        case Reason::TimedOut: return 504;
        default: return 409;
    }
}

HttpResponse AdminError(unsigned status, std::string_view text) {
    return Answer({{"error", text}}, status);
}

void RouteAdminRequest(const AdminView& view, const HttpRequest& request, const Respond& respond) {
    if (request.path.starts_with(RouteTable::kPrefix)) {
        view.gameRoutes.Answer(request, respond);
        return;
    }
    const Route* route = std::ranges::find_if(kRoutes, [&](const Route& it) {
        return it.path.ends_with('/') ? request.path.starts_with(it.path) : request.path == it.path;
    });
    Json body = ParseBody(request.body);
    if (route == std::end(kRoutes)) {
        respond(AdminError(404, "there is no such route"));
    } else if (route->method != (request.method == "HEAD" ? "GET" : request.method)) {
        respond(AdminError(405, fmt::format("use {}", route->method)));
    } else if (!body.is_object()) {
        respond(AdminError(400, "the body must be a JSON object"));
    } else {
        if (route->method == "POST") view.env.log.Info("admin: {} {}", request.path, request.body);
        Call call{view, view.lobby, request.path.substr(route->path.size()), std::move(body), respond};
        // The game's metrics may be many, and are none of the lobby's business.
        if (route->path == "/metrics") call.respond = Appending(view.gameMetrics.Format(), respond);
        if (!view.lobby.DoAsync(Handle, *route, std::move(call))) respond(AdminError(503, "the lobby is too busy"));
    }
}

}  // namespace tickroom::detail
