// ChatServer [PORT [HOST]]: a chat room on ServerCore and the packet generator alone.

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "ChatHandler.h"
#include "ChatSession.h"
#include "Room.h"
#include "ServerCore/Base/ConsoleLogger.h"
#include "ServerCore/Base/Environment.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/NetAddress.h"
#include "ServerCore/Base/StopSignal.h"
#include "ServerCore/Job/JobSystem.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/ServerService.h"

namespace {

using namespace std::chrono_literals;

std::uint16_t ParsePort(std::string_view text) {
    std::uint16_t port = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw tickroom::Error(fmt::format("the port must be a number from 0 to 65535, not '{}'", text));
    }
    return port;
}

void Serve(const tickroom::Environment& env, const tickroom::NetAddress& address, const tickroom::StopSignal& stop) {
    ChatHandler::Init();
    tickroom::JobSystem jobs(env);
    tickroom::Network network(env);

    const auto room = std::make_shared<Room>(jobs);
    room->DoTimer(tickroom::Every{1s}, &Room::AnnounceHeadcount);

    const auto makeSession = [room] { return std::make_shared<ChatSession>(room); };
    // A member who only listens sends nothing, and must not be closed for that.
    const auto service = tickroom::ServerService::Listen(network, address, makeSession, {.idleTimeout = 0s});
    network.Start();
    env.log.Info("listening on {} with {}", service->Address().ToString(), network.BackendName());
    stop.Wait();

    // The network stops first, since each session that closes posts a job to the room.
    network.Stop(2s);
    jobs.Stop();
}

}  // namespace

int main(int argc, char** argv) {
    // Before any thread starts, the log's included.
    const tickroom::StopSignal stop;
    const tickroom::SystemClock clock;
    tickroom::ConsoleLogger log(tickroom::LogLevel::Info);
    tickroom::Counters counters;
    try {
        const std::uint16_t port = ParsePort(argc > 1 ? argv[1] : "7777");
        const std::string host = argc > 2 ? argv[2] : "127.0.0.1";
        Serve({clock, log, counters}, tickroom::NetAddress::Resolve(host, port), stop);
    } catch (const std::exception& error) {
        log.Error("{}", error.what());
        return 1;
    }
    return 0;
}
