#pragma once

#include <optional>
#include <variant>

#include "GameServer/Room/RoomCommands.h"

namespace tickroom::detail {

// What a room tells whoever keeps track of rooms and players.
struct RoomReport {
    struct Entered {
        std::optional<std::string> refusal;
    };
    struct Left {
        std::string state;
    };

    std::string room;
    PlayerId player = 0;
    std::variant<Entered, Left, MovePlayer, KickPlayer, LockRoom, CloseRoom> what;
};

class RoomHost {
public:
    virtual ~RoomHost() = default;

    // On the room's thread. A room's reports must keep their order.
    virtual void Report(RoomReport report) = 0;
};

}  // namespace tickroom::detail
