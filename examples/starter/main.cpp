#include "GameServer/Host/RunServer.h"
#include "Hill.h"

int main(int argc, char** argv) {
    return tickroom::RunServer(argc, argv, hill::SetUp);
}
