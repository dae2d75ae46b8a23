#include "GameServer/Host/ClassicModule.h"

#include <algorithm>
#include <random>

#include "ClassicServerHandler.h"
#include "GameServer/Host/ClassicPlayer.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Room/PlazaRoom.h"

namespace tickroom {

void AddClassicModule(Server& server) {
    const ServerConfig& config = server.Config();
    const std::size_t chatBytesPerS = config.chat.roomBytesPerSecond;
    const PlazaOptions options{
        .tickPeriod = FromSeconds(1.0 / static_cast<double>(config.ticksPerSecond)),
        .runSpeedCmPerS = static_cast<double>(config.runSpeedCmPerS),
        .seed = std::random_device()(),
        .chatBytesPerS = static_cast<double>(chatBytesPerS),
        .chatBurstBytes = static_cast<double>(std::min(2 * chatBytesPerS, config.limits.maxQueuedBytes / 4))};
    const auto openPlaza = [&server, options](RoomNumber number) {
        PlazaOptions own = options;
        own.seed += static_cast<std::uint32_t>(number);
        return std::make_shared<PlazaRoom>(server.Jobs(), fmt::format("plaza-{}", number), own, server.Chat());
    };

    const auto lobby = std::make_shared<ClassicLobby>();
    lobby->plazas = std::make_shared<RoomPool>(server.Env(), config.plazaCapacity, openPlaza);
    server.AddSessionPart<ClassicPlayer>(lobby);
    server.AddPackets<ClassicServerHandler>();
}

}  // namespace tickroom
