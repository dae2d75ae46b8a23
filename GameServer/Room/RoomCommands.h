#pragma once

#include <string>

#include "GameServer/Ecs/Entity.h"
#include "Protocol/Messages.h"
#include "ServerCore/Base/SendBuffer.h"

// What a scene can ask of its room. Send one as an event of the world, and the room acts on it after the tick:
//
//     GetScene().GetWorld().Send(MovePlayer{collision.other.Id(), {"arena"}});

namespace tickroom {

// With the player's state. If the other room cannot be had, the player is told and stays.
struct MovePlayer {
    Entity avatar;
    RoomRequest to;
};

// Ends the player's connection.
struct KickPlayer {
    Entity avatar;
    std::string reason;
};

// Saves all the room's characters, and its checkpoint, in one transaction. RoomType::onSaved then gets these two.
struct SaveNow {
    Entity avatar;
    std::string tag;
};

// A locked room admits only those who hold a reserved seat.
struct LockRoom {
    bool isLocked = true;
};

// Its players are told the reason, and are then in no room.
struct CloseRoom {
    std::string reason;
};

// A packet of the game's own, from a generated MakeSendBuffer. Without an avatar it goes to everyone.
struct SendPacket {
    Entity avatar;
    SendBuffer frame;
};

}  // namespace tickroom
