#include "GameServer/Host/Server.h"

#include "GameServer/Host/ChatLog.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Net/ServerService.h"

namespace tickroom {

Server::Server(const Environment& env, const ServerConfig& config)
    : Server(env, config, std::make_unique<Network>(env, config.network)) {}

Server::Server(const Environment& env, const ServerConfig& config, std::unique_ptr<Network> network)
    : env_(env),
      config_(config),
      unknownPackets_(env.counters["packets.unknown"]),
      network_(std::move(network)),
      jobs_(env, {.workers = config.workers}) {}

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
    if (config_.workers > 0) network_->Start();
}

// Closing sessions posts their leaves to rooms, and rooms write to the chat log: each stops after what feeds it.
void Server::Stop() {
    for (const std::shared_ptr<GameSession>& session : sessions_.All()) session->Notify("The server is shutting down.");
    network_->Stop(config_.limits.closeTimeout);
    jobs_.Stop();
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
