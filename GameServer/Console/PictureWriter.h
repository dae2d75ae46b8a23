#pragma once

#include <memory>
#include <string>

#include "GameServer/Console/ConsoleJson.h"
#include "GameServer/Console/RoomPicture.h"
#include "GameServer/Navigation/NavQuery.h"

namespace tickroom::detail {

// Turns pictures into the JSON that the page draws. Things and shapes are arrays, since there may be thousands. One
// thread at a time.
class PictureWriter {
public:
    // The walls and the mesh are left out if the page has them already, which it shows by sending their key back.
    ConsoleJson Write(const RoomPicture& picture, const std::string& knownScenery);

private:
    ConsoleJson PathsOf(const RoomPicture& picture);

    // For the last mesh. A room's own belongs to the room's thread.
    std::unique_ptr<NavQuery> query_;
};

}  // namespace tickroom::detail
