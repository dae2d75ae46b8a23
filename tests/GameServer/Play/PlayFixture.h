#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Host/Server.h"
#include "GameServer/Room/GameDefinition.h"
#include "ServerCore/Net/PacketSession.h"
#include "Tools/Client/Conversation.h"
#include "tests/GameServer/TemporaryFolder.h"
#include "tests/Support/FakeNetwork.h"
#include "tests/Support/TestEnvironment.h"

namespace tickroom::test {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// How a client takes its snapshots.
enum class Wiring { Plain, Packed, Lane };

// A client that writes down what it is told.
class Peer final : public PacketSession, public Conversation {
public:
    using Conversation::Id;
    using Conversation::ResumeToken;
    using Conversation::SendHello;
    using Conversation::SendQuit;

    Peer();

    // Before the hello.
    void SetWiring(Wiring chosen, Network& network);
    // Goes on from a new UDP port, as after its NAT has forgotten the old one.
    void ChangeAddress();
    // What a game's frame would do: passes on what the session has brought, unless that is held up, and tends the lane.
    void Poll();

    void Walk(int moveX, int moveY, std::uint32_t buttons = 0, std::uint32_t aim = 0) {
        SendInput({0, moveX, moveY, aim, buttons, GetWorld().Tick()});
    }
    std::uint32_t SendRaw(const Input& input) { return SendInput(input); }
    Vec2 Position() const { return {GetWorld().Own().x, GetWorld().Own().y}; }
    const Thing* FindKind(std::string_view kind) const;
    // Since the last call, one entry for each packet that is no snapshot.
    std::vector<std::string> Heard() { return std::exchange(heard_, {}); }

    std::vector<RoomInfo> listed;
    std::size_t snapshots = 0;
    std::size_t lastSnapshotBytes = 0;
    bool isStalled = false;
    // The session's packets wait, as behind a lost segment, and datagrams pass.
    bool isSessionHeldUp = false;
    // On the session.
    bool losesWhatItSends = false;
    Wiring wiring = Wiring::Packed;
    // Otherwise a fault of the server's fails the test.
    bool takesFaults = false;
    std::size_t faults = 0;
    // The body of its first welcome.
    std::string welcome;

private:
    class Carrier;

    void OnPacket(std::uint16_t id, ConstBytes body) override;
    void Transmit(const SendBuffer& frame) override {
        if (!losesWhatItSends) Send(frame);
    }
    void OnFault(std::string_view what) override {
        ++faults;
        EXPECT_TRUE(takesFaults) << what;
    }
    void OnGoodbye(Reason /*reason*/, const std::string& text) override { heard_.push_back("goodbye: " + text); }
    void OnSnapshot() override { ++snapshots; }

    std::vector<std::string> heard_;
    std::vector<std::pair<std::uint16_t, std::string>> heldUp_;
};

// A server and its clients on the in-memory network, all on the test's thread and clock. Change the config, call
// Define, add to the game, and Start.
class PlayTest : public testing::Test, protected TestEnvironment {
protected:
    explicit PlayTest(std::uint32_t seed = 1);
    // Before a derived fixture's members go, since the rooms' functions may use them.
    void TearDown() override;

    GameDefinition& Define();
    // An empty room, where avatars are characters that start at the origin. `scenes` has each room's while it is open.
    RoomType Yard(std::string name = "yard");
    void Start();
    void StartWith(RoomType type) {
        Define().AddRoomType(std::move(type));
        Start();
    }

    // Stops the server, and leaves its data for the next.
    void Stop();

    Peer& Dial();
    Peer& Connect(const Login& login = {.name = "P"});
    // In the room, with its first snapshot, and with nothing heard.
    Peer& Enter(const RoomRequest& request = {"yard"});
    Scene& SceneOf(const Peer& peer) { return *scenes.at(peer.Room().value().id); }
    GameObject AvatarOf(const Peer& peer) { return SceneOf(peer).Find(peer.Name()); }

    // Delivers all that is on its way, and runs the jobs that are due.
    void Settle();
    void Tick(int count = 1);

    TemporaryFolder folder;
    FakeNetwork wire;
    ServerConfig config;
    // Of the peers that are dialled from now on.
    Wiring wiring = Wiring::Packed;
    std::unique_ptr<Server> server;
    std::map<std::string, Scene*> scenes;
    std::vector<std::pair<std::shared_ptr<Peer>, std::unique_ptr<Network>>> peers;
};

}  // namespace tickroom::test
