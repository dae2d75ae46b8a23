#pragma once

#include <span>

#include "ServerCore/Base/SendBuffer.h"

namespace tickroom {

// A room's way to one client, without knowing of sockets. Any thread. A client that has gone swallows what it is sent.
class ClientLink {
public:
    virtual ~ClientLink() = default;

    // Enqueue for every client and then flush each, and a whole tick leaves together.
    virtual void Enqueue(std::span<const SendBuffer> buffers) = 0;
    virtual void Flush() = 0;
};

}  // namespace tickroom
