#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "Protocol/PacketCodec.h"

namespace tickroom {

class GameSession;

namespace detail {

// Offers each packet to the generated handler classes of a server, one for each .proto file. It is filled before the
// server starts, and only read afterwards.
class PacketRouter {
public:
    struct Handler {
        std::string name;
        std::span<const PacketInfo> packets;
        DispatchResult (*dispatch)(GameSession&, std::uint16_t, ConstBytes) = nullptr;
    };

    // Throws Error when an id, in either direction, already belongs to another handler.
    void Add(Handler handler);

    DispatchResult Dispatch(GameSession& session, std::uint16_t id, ConstBytes body) const;

    // Empty for an unknown id.
    std::string_view NameOf(std::uint16_t id) const;

private:
    std::vector<Handler> handlers_;
};

}  // namespace detail
}  // namespace tickroom
