#include "GameServer/Host/ClassicModule.h"
#include "GameServer/Host/RunServer.h"
#include "GameServer/Host/Server.h"
#include "ShopHandler.h"

int main(int argc, char** argv) {
    return tickroom::RunServer(argc, argv, [](tickroom::Server& server) {
        tickroom::AddClassicModule(server);
        server.AddPackets<ShopHandler>();
    });
}
