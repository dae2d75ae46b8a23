#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "Protocol/Packed.h"
#include "Tools/Client/Client.h"

namespace tickroom {

namespace detail {
struct TestClient;
class TestRig;
}  // namespace detail

// A player of a TestServer. It is the real client library, with functions that return their answers. Each such function
// lets the server's time pass until the answer is there. It throws Error if none has come after a simulated minute.
//
// It is a handle. Copy it freely, and let the TestServer outlive it. The player stays online when the handle goes.
class TestPlayer {
public:
    // 0 and empty while the player is offline.
    PlayerId Id() const { return GetClient().Id(); }
    const std::string& Name() const { return GetClient().Name(); }
    // Its id and its type are empty while the player is in no room.
    RoomInfo Room() const { return GetClient().Room().value_or(RoomInfo()); }
    const PartyInfo& Party() const { return GetClient().Party(); }

    // Returns once the player has the room's first snapshot.
    Result<RoomInfo> Join(const RoomRequest& room) const;
    void Leave() const;
    // Sets the player's input, as Client::Steer does. The input holds from the next tick until the next Steer.
    void Steer(Vec2 move, float aimDegrees = 0, std::uint32_t buttons = 0) const;
    void Say(const std::string& text, ChatScope scope = ChatScope::Room, const std::string& to = {}) const;
    Result<> ChangeParty(PartyAction action, const std::string& name = {}) const;
    Result<std::vector<NamedPlayer>> ManageCharacters(CharacterAction action, const std::string& name = {}) const;
    // Sends a packet of the game's own, from a generated MakeSendBuffer. A room handles it in the next tick.
    void Send(const SendBuffer& frame) const;

    // Makes a call, such as Shop::Buy, and returns its reply or its failure.
    template <typename Method>
    Result<typename Method::Reply> Call(const typename Method::Request& request = {}) const {
        const auto answer = std::make_shared<std::optional<Result<typename Method::Reply>>>();
        GetClient().Call<Method>(request, [answer](auto result) { answer->emplace(std::move(result)); });
        Await([&] { return answer->has_value(); });
        return answer->value();
    }

    // The things that the player's client knows of. References last until the server's time next passes.
    const ReplicatedWorld& Sees() const { return GetClient().GetWorld(); }
    // The player's own avatar, and another player's, as things. They throw Error if this player does not see the
    // avatar.
    const Thing& Self() const { return Sees(*this); }
    const Thing& Sees(const TestPlayer& other) const;

    // Each of these gives what has arrived since it was last called, oldest first.
    std::vector<ChatLine> TakeChat() const;
    // The records last until the next TakeEvents.
    std::vector<Record> TakeEvents() const;
    // The game's own packets that have this id, such as ShopHandler::PKT_S_SOLD.
    template <typename Packet>
    std::vector<Packet> TakePackets(std::uint16_t id) const {
        std::vector<Packet> packets;
        for (const std::string& body : TakeBodies(id)) packets.push_back(*detail::ParseMessage<Packet>(body));
        return packets;
    }
    // The server's texts: refusals that no function here has returned, why the player left a room, and why the
    // connection ended.
    std::vector<std::string> TakeNotices() const;

    // Goes offline for good.
    void Quit() const;
    // Loses the connection, and cannot make another until Reconnect, which returns once the player is back.
    void Drop() const;
    Result<> Reconnect() const;

    // The client itself, for anything else. This class has set its callbacks, so do not replace them.
    Client& GetClient() const;

private:
    friend class TestServer;

    TestPlayer(detail::TestRig& rig, detail::TestClient& client) : rig_(&rig), client_(&client) {}

    void Await(const std::function<bool()>& isAnswered) const;
    Result<> AwaitAnswer(std::uint32_t request) const;
    Result<> AwaitWelcome() const;
    std::vector<std::string> TakeBodies(std::uint16_t id) const;

    detail::TestRig* rig_;
    detail::TestClient* client_;
};

}  // namespace tickroom
