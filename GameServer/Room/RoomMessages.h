#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "GameServer/Room/RoomType.h"
#include "GameServer/Scene/Resources/TableVersions.h"

// All that enters a room's simulation from outside. With the room's start, these decide its every state.

namespace tickroom::detail {

struct RoomStart {
    std::string id;
    std::string type;
    Options options;
    std::uint64_t seed = 0;
    Duration tickPeriod{};
    // Empty for a new room.
    std::vector<std::byte> checkpoint;
};

struct JoinMessage {
    PlayerInfo player;
};

struct LeaveMessage {
    PlayerId player = 0;
};

struct SteerMessage {
    PlayerId player = 0;
    Input input;
    // False for one that was more than the player's time allows. Its aim and buttons still count.
    bool moves = true;
    // For the type's step function.
    std::string gameInput{};
};

struct GameMessage {
    PlayerId player = 0;
    std::string type;
    std::string bytes;
};

struct SavedMessage {
    PlayerId player = 0;
    std::string tag;
};

// A call, a post or a parcel, for one of the type's handlers. The player is 0 in a post to the room.
struct RequestMessage {
    RoomHandler::Kind kind = RoomHandler::Kind::Post;
    PlayerId player = 0;
    // The name of the call, or of the message's type.
    std::string name;
    std::string bytes;
};

struct MatchMessage {
    std::vector<std::vector<PlayerId>> teams;
};

// The room switches to this version of a table.
struct TableMessage {
    TableVersion version;
};

}  // namespace tickroom::detail
