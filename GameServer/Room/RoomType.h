#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Physics/StepFunction.h"
#include "GameServer/Replication/ViewSettings.h"
#include "GameServer/Scene/Resources/ResourceManager.h"
#include "GameServer/Scene/Scene.h"
#include "Protocol/Messages.h"
#include "Protocol/Packed.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {

// What a room type's functions are given.
struct RoomContext {
    Scene& scene;
    const std::string& id;
    // All of the type's, with this room's values.
    const Options& options;
    const ResourceManager& resources;
    // Given a player's avatar and a thing id that their client has named, returns the object. That is false unless the
    // client sees it now. Replays have the answers.
    std::function<GameObject(GameObject avatar, std::uint32_t thing)> findThing{};
};

// When the reply to a call in a room is sent. A failure never waits for a save.
enum class ReplyTime {
    // Behind the next snapshot, so the client already sees what the call has changed.
    AfterTick,
    // Only once what the call has changed would survive a crash.
    OnceSaved,
};

namespace detail {

struct RoomHandler {
    enum class Kind { Call, Post, Parcel };

    Kind kind = Kind::Post;
    std::function<Result<std::string>(const RoomContext&, GameObject avatar, const std::string& bytes)> handle;
    ReplyTime replyTime = ReplyTime::AfterTick;
};

// No message's type has a space in its name, so a packet cannot pass for a parcel.
inline std::string NameOfParcel(const std::string& type) {
    return "parcel " + type;
}

}  // namespace detail

struct PlayerInfo {
    PlayerId id = 0;
    std::string name;
    // What saveState last returned for them, in any room. Empty at first.
    std::string state;
};

// A kind of room. Its functions run on the room's thread, and all rooms share them: keep state in the scene, so that
// replays and checkpoints have it.
struct RoomType {
    static constexpr Duration kStaysOpen = Duration::max();
    static constexpr std::size_t kMaxStateBytes = std::size_t{1024} * 1024;

    std::string name;
    // From 1 to 10,000.
    std::uint32_t capacity = 100;
    // The keys that a request may set, with their defaults.
    Options options;
    // Throws Error to refuse the values of a new room. It runs on the lobby's thread.
    std::function<void(const Options&)> checkOptions;
    // If false, only the server can put players into it.
    bool clientsMayJoin = true;
    // How long a room goes on without players or reservations.
    Duration emptyTimeout{};
    // Its rooms are saved whole, and survive a restart. Every component on its objects must then be registered.
    bool checkpoints = false;

    // Zero for the server's tick_rate.
    Duration tickPeriod{};
    int fixedStepsPerTick = 1;
    PhysicsSettings physics;
    ViewSettings view;
    // How far back a shot may look; 30 ticks at most.
    Duration maxRewind = std::chrono::milliseconds(400);

    // Loaded when the type is added, for ResourceManager's Get functions.
    std::vector<std::string> maps;
    std::vector<std::string> clips;
    std::vector<std::string> tables;

    // Adds systems and singletons, and no entity, to a room that is new or about to be restored.
    std::function<void(const RoomContext&)> onSetUp;
    // Then fills the scene of a new one. If either throws, the room closes.
    std::function<void(const RoomContext&)> onCreate;
    // Returns the player's avatar, a root object. The room adds Avatar and PlayerInput to it, and destroys it when the
    // player leaves. Throwing refuses the player, with the message.
    std::function<GameObject(const RoomContext&, const PlayerInfo&)> onJoin;
    // Once for each onJoin that returned.
    std::function<void(const RoomContext&, const PlayerInfo&, GameObject avatar)> onLeave;
    // The player's character, usually a serialised Protobuf message. It is stored, and goes with them to the next room.
    // It must change nothing. Without it, the state passes through.
    std::function<std::string(GameObject avatar)> saveState;
    // Answers a SaveNow, once that is durable. The avatar is false if it has gone meanwhile.
    std::function<void(const RoomContext&, GameObject avatar, const std::string& tag)> onSaved;

    // Handles a Protobuf message that a packet handler has given to Player::PostToRoom, before the next tick.
    template <typename Message>
    void OnMessage(std::function<void(GameObject avatar, const Message&)> handle) {
        messages[std::string(Message().GetTypeName())] = [call = std::move(handle)](GameObject avatar,
                                                                                    const std::string& bytes) {
            Message message;
            if (!message.ParseFromString(bytes))
                throw Error("a " + std::string(message.GetTypeName()) + " does not parse");
            call(avatar, message);
        };
    }
    std::map<std::string, std::function<void(GameObject, const std::string&)>> messages;

    // For how many ordinary rooms one with these options counts, when a client opens it. Without it, for one. Give a
    // type that takes much memory or time a weight, so that one client cannot open many. It runs on the lobby's thread.
    std::function<std::size_t(const Options&)> weigh{};

    // After a room has been rebuilt from its checkpoint, and before its first tick. A new version of the game brings
    // old objects up to date here. If it throws, the room is not restored.
    std::function<void(const RoomContext&)> onRestore{};
    // Once all the players of a match from a queue are inside. It is given their avatars, team by team.
    std::function<void(const RoomContext&, const std::vector<std::vector<GameObject>>& teams)> onMatch{};
    // After one of the type's tables has been reloaded, and GetTable gives the new one.
    std::function<void(const RoomContext&, const std::string& table)> onTableReloaded{};

    // Serves a call of a service, such as Shop::Buy, before the next tick. The client is told the text of a Failure.
    // Any other exception is logged.
    template <typename Call>
    void OnCall(std::function<Result<typename Call::Reply>(const RoomContext&, GameObject avatar,
                                                           const typename Call::Request&)>
                    serve,
                ReplyTime replyTime = ReplyTime::AfterTick) {
        const auto untyped = [typed = std::move(serve)](const RoomContext& room, GameObject avatar,
                                                        const std::string& bytes) {
            return detail::PackReply(typed(room, avatar, *detail::ParseMessage<typename Call::Request>(bytes)));
        };
        handlers[std::string(Call::kName)] = {detail::RoomHandler::Kind::Call, untyped, replyTime};
    }

    // Handles a message from Server::PostToPlayer, Server::PostToRoom or Player::PostToRoom, before the next tick. The
    // avatar is false for one that was posted to the room. A Failure that it throws goes to whoever posted.
    template <typename Message>
    void OnPost(std::function<void(const RoomContext&, GameObject avatar, const Message&)> handle) {
        AddHandler<Message>(detail::RoomHandler::Kind::Post, std::move(handle));
    }

    // Gives a player a parcel that is waiting for them. It leaves the store in the transaction that next saves their
    // character. To leave it there, throw a Failure before changing anything; it is offered again in their next room.
    template <typename Message>
    void OnParcel(std::function<void(const RoomContext&, GameObject avatar, const Message&)> take) {
        AddHandler<Message>(detail::RoomHandler::Kind::Parcel, std::move(take));
    }

    // What those three have added, by the name of the call or of the message's type. For the engine's own use.
    std::map<std::string, detail::RoomHandler, std::less<>> handlers{};

    // From GameDefinition::BakeMap or BakeLevel. With that of a level, characters walk on its ground.
    std::shared_ptr<const NavMesh> navMesh{};
    // What each input does to an avatar that has a Character. By default it walks.
    StepFunction step{};

private:
    template <typename Message>
    void AddHandler(detail::RoomHandler::Kind kind,
                    std::function<void(const RoomContext&, GameObject, const Message&)> handle) {
        const auto untyped = [typed = std::move(handle)](const RoomContext& room, GameObject avatar,
                                                         const std::string& bytes) {
            typed(room, avatar, *detail::ParseMessage<Message>(bytes));
            return Result<std::string>();
        };
        const std::string type = detail::TypeNameOfMessage<Message>();
        handlers[kind == detail::RoomHandler::Kind::Parcel ? detail::NameOfParcel(type) : type] = {kind, untyped};
    }
};

}  // namespace tickroom
