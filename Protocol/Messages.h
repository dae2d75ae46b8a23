#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

// What Tickroom.proto carries, as plain data, so that neither end's headers need the generated ones.

namespace tickroom {

inline constexpr std::uint32_t kProtocolVersion = 1;

using PlayerId = std::uint64_t;

// Why a request was refused or a connection ended. The numbers are those on the wire.
enum class Reason {
    Unknown,
    VersionMismatch,
    BadRequest,
    NotFound,
    Full,
    Busy,
    Denied,
    Kicked,
    Shutdown,
    ConnectionLost,
    Replaced,
    Banned,
    TimedOut,
    Failed
};

// A room's options, or a filter on them.
using Options = std::map<std::string, std::string, std::less<>>;

// Describes a room, as in a list of rooms or after a join.
struct RoomInfo {
    std::string id;
    std::string type;
    Options options;
    // It counts reserved seats too.
    std::uint32_t players = 0;
    std::uint32_t capacity = 0;
    bool isPrivate = false;
    bool isLocked = false;
};

// Says which room a player wants to join or create.
struct RoomRequest {
    enum class Mode { JoinOrCreate, Join, Create, ById };

    std::string type;
    // A room that is joined must have these; one that is created gets them.
    Options options;
    Mode mode = Mode::JoinOrCreate;
    std::string roomId;
    // Creates a room that is neither listed nor matched, and is joined by its id.
    bool isPrivate = false;
    // The room must have seats for these players too, and holds them for a while.
    std::vector<PlayerId> reserveFor;

    static RoomRequest ById(std::string id) { return {{}, {}, Mode::ById, std::move(id), false, {}}; }
};

// How clients reach one server of a cluster.
struct Endpoint {
    std::string host;
    std::uint16_t port = 0;
    // The URL of its WebSocket. Empty if it has none.
    std::string url;

    bool operator==(const Endpoint&) const = default;
};

// A player's move, aim and buttons for one tick, in the units of C_INPUT.
struct Input {
    static constexpr std::int32_t kFullMove = 1000;
    static constexpr std::uint32_t kAimPerDegree = 100;
    static constexpr std::uint32_t kViewFractions = 256;

    std::uint32_t sequence = 0;
    std::int32_t moveX = 0;
    std::int32_t moveY = 0;
    std::uint32_t aim = 0;
    std::uint32_t buttons = 0;
    std::uint32_t viewTick = 0;
    std::uint32_t viewFraction = 0;
};

// What a client needs to predict its avatar.
struct OwnState {
    std::uint32_t thing = 0;
    float speed = 0;
    float radius = 0;
    std::uint32_t blockedBy = 0;
    float x = 0;
    float y = 0;

    bool operator==(const OwnState&) const = default;
};

namespace detail {

// What an avatar has beside its OwnState, in a room on a level or with a step function.
struct OwnStep {
    std::string function;
    float height = 0;
    std::string state;
};

}  // namespace detail

enum class ChatScope { Room, Whisper, Server, Notice, Party };

// One line of chat, as a client receives it.
struct ChatLine {
    ChatScope scope = ChatScope::Room;
    std::string text;
    PlayerId fromId = 0;
    std::string from;
    std::string to;
};

// A player's id and name.
struct NamedPlayer {
    PlayerId id = 0;
    std::string name;

    bool operator==(const NamedPlayer&) const = default;
};

// A player's party, as that player sees it.
struct PartyInfo {
    // The leader is the first. There are none for a player who is in no party.
    std::vector<NamedPlayer> members;
    // Those whose invitations the player may accept.
    std::vector<NamedPlayer> invitedBy;
    // The queue in which the player is waiting, or empty.
    std::string queue;

    bool operator==(const PartyInfo&) const = default;
};

// The numbers of these two are those on the wire.
enum class PartyAction { Invite, Accept, Decline, Leave, Expel, MakeLeader, JoinQueue, LeaveQueue };
enum class CharacterAction { List, Create, Erase };

// Describes a replicated component or event.
struct RecordType {
    struct Field {
        enum class Kind { Number, Text, Thing };

        std::string name;
        Kind kind = Kind::Number;
        double step = 1;
        // Not 0 in the two fields that hold the rest of a 64-bit number. Tickroom.proto explains them.
        std::uint32_t restOf = 0;
        bool isUnsigned = false;
    };

    std::string name;
    std::vector<Field> fields;
};

// Describes a replicated list or map, or a component that not everyone sees.
struct CollectionType {
    enum class Shape { Single, List, ByNumber, ByText };

    // Its name is the collection's.
    RecordType row;
    Shape shape = Shape::Single;
};

// All that a game replicates. The server sends it to each client before the welcome.
struct Schema {
    // The first is "Object", which every thing has: x, y, rotation, height and kind.
    std::vector<RecordType> components;
    std::vector<RecordType> events;
    std::vector<std::string> roomTypes;
    std::vector<CollectionType> collections{};
};

}  // namespace tickroom
