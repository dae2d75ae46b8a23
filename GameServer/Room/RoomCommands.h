#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "GameServer/Ecs/Entity.h"
#include "Protocol/Messages.h"
#include "Protocol/Packed.h"
#include "ServerCore/Base/SendBuffer.h"

// What a scene can ask of its room. Send one as an event of the world, and the room acts on it after the tick:
//
//     GetScene().GetWorld().Send(MovePlayer{collision.other.Id(), {"arena"}});

namespace tickroom {

// Takes the avatar's player to another room, with their character. If no such room takes them, the player is told why
// and stays.
struct MovePlayer {
    Entity avatar;
    RoomRequest to;
};

// Ends the player's connection.
struct KickPlayer {
    Entity avatar;
    std::string reason;
};

// Saves all the room's characters, and its checkpoint, in one transaction. Once that is durable, RoomType::onSaved is
// given the avatar and the tag. The avatar may be empty.
struct SaveNow {
    Entity avatar;
    std::string tag;
};

// Locks or unlocks the room. A locked room admits only those who hold a reserved seat.
struct LockRoom {
    bool isLocked = true;
};

// Ends the room and erases its checkpoint. Its players are saved and told the reason, and are then in no room.
struct CloseRoom {
    std::string reason;
};

// Sends one of the game's own packets, from a generated MakeSendBuffer, to the avatar's player. Without an avatar it
// goes to everyone in the room.
struct SendPacket {
    Entity avatar;
    SendBuffer frame;
};

// Hands a Protobuf message to Server::OnPost, outside the room. The avatar may be left out. The message is not stored,
// so a crash may lose it.
struct PostToServer {
    PackedMessage message;
    Entity avatar{};
};

// The next three make the room save, and are stored in one transaction with its characters and its checkpoint.

// Writes a row of the game's data. Without a value it erases the row.
struct WriteData {
    std::string key;
    std::optional<std::string> value{};
};

// Leaves a message in the store for a player, who need not be online. RoomType::OnParcel gives it to them exactly once.
struct SendParcel {
    PlayerId to = 0;
    PackedMessage message;
};

// Enters the avatar's player on a leaderboard, under their name.
struct SubmitScore {
    Entity avatar;
    std::string board;
    std::int64_t points = 0;
    // If false, the points replace the player's score even when they are fewer, as a rating needs.
    bool keepsBest = true;
};

}  // namespace tickroom
