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

// Tells a room type's hook which room it is running for.
struct RoomContext {
    Scene& scene;
    const std::string& id;
    // Every option of the room type, with this room's value for it.
    const Options& options;
    const ResourceManager& resources;
    // Turns a thing id that a client has named into the object. The first argument is that player's avatar. The object
    // is false unless the client sees it now. The answers are recorded, so a replay gets the same ones.
    std::function<GameObject(GameObject avatar, std::uint32_t thing)> findThing{};
};

// When the reply to a call in a room is sent. A failure never waits for a save.
enum class ReplyTime {
    // After the next snapshot, so the client already sees what the call has changed.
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

// The player who is joining or leaving a room.
struct PlayerInfo {
    PlayerId id = 0;
    std::string name;
    // The character with which the player entered: what saveState last returned for them, in a room of any type. It is
    // empty for a new player.
    std::string state;
};

// Describes a kind of room: its settings and its hooks. Give it to GameDefinition::AddRoomType. Only the name and
// onJoin are required.
//
// Unless noted, a hook runs on its room's job queue, and must not wait. All rooms of the type share the hooks, and may
// run them at the same time. So keep state in the scene, where replays and checkpoints also have it.
struct RoomType {
    // An emptyTimeout that never ends.
    static constexpr Duration kStaysOpen = Duration::max();
    // The most that saveState may return.
    static constexpr std::size_t kMaxStateBytes = std::size_t{1024} * 1024;

    std::string name;
    // How many players a room holds, from 1 to 10,000. Reserved seats count.
    std::uint32_t capacity = 100;
    // The keys that a request may set, with their defaults.
    Options options;
    // Checks the options of a room that is about to open. Throw Error to refuse them. It runs in the lobby.
    std::function<void(const Options&)> checkOptions;
    // If false, only the server can put players into it.
    bool clientsMayJoin = true;
    // How long a room stays open without players or reserved seats. By default it closes at once. See kStaysOpen.
    Duration emptyTimeout{};
    // If true, each room is saved whole and survives a restart. Every component on its objects must then be registered
    // with GameDefinition::Scenes.
    bool checkpoints = false;

    // The length of a tick, up to 10 s. Zero stands for the server's tick_rate.
    Duration tickPeriod{};
    // How many times FixedUpdate and physics run in a tick, from 1 to 100.
    int fixedStepsPerTick = 1;
    PhysicsSettings physics;
    ViewSettings view;
    // How far back in time RaycastAsSeenBy may look. It never looks back more than 30 ticks.
    Duration maxRewind = std::chrono::milliseconds(400);

    // Files in the assets folder. AddRoomType loads them, and hooks get them from RoomContext::resources.
    std::vector<std::string> maps;
    std::vector<std::string> clips;
    std::vector<std::string> tables;

    // Adds systems and singletons to a room that is new or about to be restored. It must create no entity. If it
    // throws, the room does not open.
    std::function<void(const RoomContext&)> onSetUp;
    // Fills the scene of a new room, after onSetUp. It does not run for a restored room. If it throws, the room closes.
    std::function<void(const RoomContext&)> onCreate;
    // Creates and returns the player's avatar, which must have no parent. The room adds Avatar and PlayerInput to it,
    // and destroys it when the player leaves. If the hook throws, the player is refused with the exception's text. It
    // does not run again for a player who resumes.
    std::function<GameObject(const RoomContext&, const PlayerInfo&)> onJoin;
    // Runs when a player leaves, before their last saveState, and once for each onJoin that returned. The avatar is
    // false if it has been destroyed.
    std::function<void(const RoomContext&, const PlayerInfo&, GameObject avatar)> onLeave;
    // Returns the player's character, usually a serialised Protobuf message. The character is stored, and the next
    // onJoin gets it as PlayerInfo::state. The hook must change nothing. Without it, the character stays as it came.
    std::function<std::string(GameObject avatar)> saveState;
    // Answers a SaveNow, once that is durable. The avatar is false if it has gone meanwhile.
    std::function<void(const RoomContext&, GameObject avatar, const std::string& tag)> onSaved;

    // Handles a Protobuf message that a packet's handler has given to Player::PostToRoom. It runs before the next tick.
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
    // What OnMessage has added, by the name of the message's type.
    std::map<std::string, std::function<void(GameObject, const std::string&)>> messages;

    // Says how many ordinary rooms a room with these options counts as, in the limits on what a client may open.
    // Without it, each counts as one. Give a weight to a type that takes much memory or time, so that one client cannot
    // open many. It runs in the lobby.
    std::function<std::size_t(const Options&)> weigh{};

    // Runs after a room has been rebuilt from its checkpoint, and before its first tick. A new version of the game
    // brings old objects up to date here. It runs after every restore, so it must leave alone what is up to date. If it
    // throws, the room is not restored.
    std::function<void(const RoomContext&)> onRestore{};
    // Runs once all the players that a queue has matched are inside. It is given their avatars, team by team.
    std::function<void(const RoomContext&, const std::vector<std::vector<GameObject>>& teams)> onMatch{};
    // Runs after one of the type's tables has been reloaded. GetTable then gives the new one.
    std::function<void(const RoomContext&, const std::string& table)> onTableReloaded{};

    // Serves a call of a service, such as Shop::Buy, before the next tick. The client is told the text of a Failure
    // that the function returns or throws. Any other exception is logged, and the client learns only that the call
    // failed. Nothing is undone, so check first and then change.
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

    // Gives a player a parcel that is waiting for them. The parcel leaves the store in the transaction that next saves
    // their character. To leave it there, throw a Failure before changing anything. It is then offered again in the
    // player's next room.
    template <typename Message>
    void OnParcel(std::function<void(const RoomContext&, GameObject avatar, const Message&)> take) {
        AddHandler<Message>(detail::RoomHandler::Kind::Parcel, std::move(take));
    }

    // What those three have added, by the name of the call or of the message's type. For the engine's own use.
    std::map<std::string, detail::RoomHandler, std::less<>> handlers{};

    // The mesh on which agents find their paths, from GameDefinition::BakeMap or BakeLevel. With a level's mesh,
    // avatars also walk on that level's ground.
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
