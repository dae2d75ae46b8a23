#include "GameServer/Host/ClassicModule.h"

#include <cstdint>
#include <memory>
#include <random>

#include "ClassicServerHandler.h"
#include "GameServer/Classic/ClassicPlayer.h"
#include "GameServer/Classic/PlazaRoom.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Room/GameDefinition.h"

namespace tickroom {

void AddClassicModule(Server& server) {
    const ServerConfig& config = server.Config();
    if (!config.classic) return;
    const PlazaOptions options{.tickPeriod = config.TickPeriod(),
                               .runSpeedCmPerS = static_cast<double>(config.runSpeedCmPerS),
                               .seed = std::random_device()(),
                               .chatBytesPerS = static_cast<double>(config.chat.roomBytesPerSecond),
                               .chatBurstBytes = config.RoomChatBurstBytes(),
                               .level = config.plazaLevel.empty()
                                            ? nullptr
                                            : server.Game().BakeLevel(config.plazaLevel, {LevelAxes::Engine::Unreal})};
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
