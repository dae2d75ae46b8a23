#include "tests/GameServer/Play/PlayFixture.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "EngineClientHandler.h"
#include "ServerCore/Net/ClientService.h"
#include "ServerCore/Net/DatagramPort.h"
#include "Tools/Client/SnapshotReceiver.h"

namespace tickroom::test {

using tickroom::detail::SnapshotReceiver;

class Peer::Carrier final : public tickroom::detail::LaneCarrier {
public:
    Carrier(test::Peer& peer, Network& network) : peer_(peer), network_(network) {}

    TimePoint Now() const override { return network_.Env().clock.Now(); }
    tickroom::detail::LaneCipher& Cipher() override { return *cipher_; }

    void Open(std::uint16_t port) override {
        server_ = port == 0 ? peer_.Session::Peer() : peer_.Session::Peer().WithPort(port);
        Bind();
    }
    void Bind() {
        port_ = DatagramPort::ForClient(network_, server_, [this](std::span<const Datagram> batch) {
            for (const Datagram& datagram : batch) SnapshotReceiver::Of(peer_).OnDatagram(datagram.bytes);
        });
    }
    void Send(ConstBytes datagram) override { port_->Enqueue(0, {.peer = server_, .bytes = datagram}); }

private:
    test::Peer& peer_;
    Network& network_;
    const std::unique_ptr<tickroom::detail::LaneCipher> cipher_ = tickroom::detail::MakeClientsLaneCipher();
    NetAddress server_;
    std::unique_ptr<DatagramPort> port_;
};

void Peer::SetWiring(Wiring chosen, Network& network) {
    wiring = chosen;
    SnapshotReceiver::Of(*this).asksForPacked = chosen != Wiring::Plain;
    if (chosen == Wiring::Lane) SnapshotReceiver::Of(*this).carrier = std::make_unique<Carrier>(*this, network);
}

void Peer::ChangeAddress() {
    dynamic_cast<Carrier&>(*SnapshotReceiver::Of(*this).carrier).Bind();
}

void Peer::Poll() {
    if (isStalled) return;
    for (const auto& [id, body] : std::exchange(heldUp_, {})) OnPacket(id, AsBytes(body));
    SnapshotReceiver::Of(*this).Tend();
}

Peer::Peer() {
    callbacks.onJoined = [this](std::uint32_t, const RoomInfo& room) { heard_.push_back("joined " + room.type); };
    callbacks.onRefused = [this](std::uint32_t, Reason, const std::string& text) {
        heard_.push_back("refused: " + text);
    };
    callbacks.onLeftRoom = [this](const std::string& text) { heard_.push_back("left: " + text); };
    callbacks.onRoomList = [this](std::uint32_t, const std::vector<RoomInfo>& rooms) { listed = rooms; };
    callbacks.onChat = [this](const ChatLine& line) { heard_.push_back(line.from + ": " + line.text); };
    callbacks.onEvent = [this](const Record& event) { heard_.push_back("event " + event.type->name); };
    callbacks.onDone = [this](std::uint32_t) { heard_.emplace_back("done"); };
    callbacks.onPacket = [this](std::uint16_t id, ConstBytes) { heard_.push_back(fmt::format("packet {}", id)); };
}

const Thing* Peer::FindKind(std::string_view kind) const {
    const std::span<const Thing> things = GetWorld().Things();
    const auto found = std::ranges::find(things, kind, &Thing::Kind);
    return found == things.end() ? nullptr : &*found;
}

void Peer::OnPacket(std::uint16_t id, ConstBytes body) {
    if (isSessionHeldUp || !heldUp_.empty()) {
        heldUp_.emplace_back(id, AsText(body));
        return;
    }
    if (id == EngineClientHandler::PKT_S_WELCOME && welcome.empty()) welcome = AsText(body);
    const std::size_t before = snapshots;
    Receive(id, body);
    if (snapshots > before) lastSnapshotBytes = body.size();
}

PlayTest::PlayTest(std::uint32_t seed) : wire(seed, {.bufferBytes = 2048}) {
    config.workers = 0;
    config.port = 0;
    config.resumeGrace = 0s;
    config.dataDir = folder.File("data");
    config.limits.closeTimeout = 10ms;
}

void PlayTest::TearDown() {
    peers.clear();
    server.reset();
}

GameDefinition& PlayTest::Define() {
    if (!server)
        server = std::make_unique<Server>(env, config, std::make_unique<Network>(env, wire.CreateCores(1), 0ms));
    return server->Game();
}

RoomType PlayTest::Yard(std::string name) {
    RoomType type{std::move(name)};
    type.onCreate = [this](const RoomContext& room) { scenes[room.id] = &room.scene; };
    type.onJoin = [](const RoomContext& room, const PlayerInfo& player) {
        const GameObject avatar = room.scene.Create(player.name);
        avatar.Add(Networked{"Avatar"});
        avatar.Add<Character>();
        return avatar;
    };
    return type;
}

void PlayTest::Start() {
    server->Start();
    Settle();
}

void PlayTest::Stop() {
    server.reset();
    scenes.clear();
}

Peer& PlayTest::Dial() {
    auto& [peer, network] =
        peers.emplace_back(std::make_shared<Peer>(), std::make_unique<Network>(env, wire.CreateCores(1), 0ms));
    peer->SetWiring(wiring, *network);
    ClientService::Create(*network, [&own = peer] { return own; })->Connect(server->Address());
    return *peer;
}

Peer& PlayTest::Connect(const Login& login) {
    Peer& peer = Dial();
    peer.SendHello(login, server->Game().clientVersion);
    Settle();
    return peer;
}

Peer& PlayTest::Enter(const RoomRequest& request) {
    Peer& peer = Connect();
    peer.Join(request);
    Tick();
    EXPECT_THAT(peer.Heard(), testing::Contains(testing::StartsWith("joined")));
    return peer;
}

// The fake puts completions off at random, so one quiet turn proves nothing.
void PlayTest::Settle() {
    const Counter& received = counters["bytes.received"];
    for (int quietTurns = 0; quietTurns < 14; ++quietTurns) {
        const std::uint64_t before = received.Value();
        server->GetNetwork().Turn();
        server->Jobs().RunReady();
        for (const auto& [peer, network] : peers) {
            if (!peer->isStalled) network->Turn();
        }
        if (received.Value() != before) quietTurns = 0;
    }
}

void PlayTest::Tick(int count) {
    Settle();
    for (; count > 0; --count) {
        for (const auto& [peer, network] : peers) peer->Poll();
        clock.Advance(50ms);
        Settle();
    }
}

}  // namespace tickroom::test
