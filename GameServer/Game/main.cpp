#include "GameServer/Host/ClassicModule.h"
#include "GameServer/Host/RunServer.h"

int main(int argc, char** argv) {
    return tickroom::RunServer(argc, argv, tickroom::AddClassicModule);
}
