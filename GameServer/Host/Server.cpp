#include "GameServer/Host/Server.h"

#include "GameServer/Host/ChatLog.h"
#include "GameServer/Host/Detail/Lobby.h"
#include "GameServer/Host/Detail/ReplayFiles.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Net/ServerService.h"

namespace tickroom {
namespace {

std::filesystem::path AssetsOf(const ServerConfig& config) {
    return config.assetsDir.empty() ? ProgramFolder().parent_path() / "share" / "tickroom" / "assets"
                                    : PathFromUtf8(config.assetsDir);
}

}  // namespace

Server::Server(const Environment& env, const ServerConfig& config)
    : Server(env, config, std::make_unique<Network>(env, config.network)) {}

Server::Server(const Environment& env, const ServerConfig& config, std::unique_ptr<Network> network)
    : env_(env),
      config_(config),
      unknownPackets_(env.counters["packets.unknown"]),
      game_(std::make_unique<GameDefinition>(AssetsOf(config))),
      network_(std::move(network)),
      jobs_(env, {.workers = config.workers}) {
    detail::AddEnginePackets(*this);
}

Server::~Server() {
    Stop();
}

// The port comes first, so that a server that cannot have it leaves no file behind. Nobody is accepted until the
// network starts.
void Server::Start() {
    RequireUnstarted("Start");
    const NetAddress address = NetAddress::Resolve(config_.host, static_cast<std::uint16_t>(config_.port));
    service_ = ServerService::Listen(
        *network_, address, [this] { return std::make_shared<GameSession>(*this); }, config_.limits);
    chatLog_ = std::make_unique<ChatLog>(env_, PathFromUtf8(config_.dataDir) / "chat");
    if (config_.record)
        replays_ = std::make_unique<detail::ReplayFiles>(env_, PathFromUtf8(config_.dataDir) / "replays");
    lobby_ = std::make_shared<detail::Lobby>(*this, replays_.get());
    lobby_->DoEssential(&detail::Lobby::Begin);
    if (config_.workers > 0) network_->Start();
}

// Closing sessions posts their leaves to rooms, and rooms write to the chat log: each stops after what feeds it.
void Server::Stop() {
    if (std::exchange(hasStopped_, true)) return;
    for (const std::shared_ptr<GameSession>& session : sessions_.All())
        session->Dismiss(Reason::Shutdown, "The server is shutting down.");
    network_->Stop(config_.limits.closeTimeout);
    if (lobby_) lobby_->DoEssential(&detail::Lobby::End);
    jobs_.Stop();
    if (replays_) replays_->Close();
    if (chatLog_) chatLog_->Close();
}

const NetAddress& Server::Address() const {
    if (!service_) throw Error("a server has no address until it has started");
    return service_->Address();
}

ChatRecorder& Server::Chat() const {
    if (!chatLog_) throw Error("a server has no chat log until it has started");
    return *chatLog_;
}

void Server::MovePlayer(PlayerId player, RoomRequest to) const {
    GetLobby().DoEssential(&detail::Lobby::Move, player, std::move(to));
}

void Server::KickPlayer(PlayerId player, std::string reason) const {
    GetLobby().DoEssential(&detail::Lobby::Kick, player, std::move(reason));
}

void Server::Announce(std::string text) const {
    GetLobby().DoEssential(&detail::Lobby::Announce, std::move(text));
}

void Server::CreateRoom(RoomRequest room) const {
    GetLobby().DoEssential(&detail::Lobby::Create, std::move(room));
}

detail::Lobby& Server::GetLobby() const {
    if (!lobby_) throw Error("a server has no players or rooms until it has started");
    return *lobby_;
}

void Server::RequireUnstarted(std::string_view call) const {
    if (service_) throw Error(fmt::format("{} was called on a server that has already started", call));
}

std::unique_ptr<SessionPart> Server::MakeSessionPart(const std::type_info& type, GameSession& session) const {
    const auto found = partFactories_.find(type);
    if (found == partFactories_.end()) {
        throw Error(fmt::format("{0} is not a session part; call AddSessionPart<{0}>() before Start", TypeName(type)));
    }
    return found->second(session);
}

}  // namespace tickroom
