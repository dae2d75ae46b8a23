#pragma once

#include <functional>
#include <memory>

#include "ServerCore/Base/Bytes.h"

namespace tickroom {

namespace detail {
class FilterHost;
}

// Transforms the bytes between a session and its socket, as TLS does. `plain` is the session's side, and `wire` the
// socket's. A filter does no I/O, so it is the same on every back end. It runs on its connection's I/O thread, and only
// appends to the lists that it is given. Throwing closes the connection, after what is on `wire` has been sent.
class StreamFilter {
public:
    virtual ~StreamFilter() = default;

    // Before Begin. The engine's own filters report to their connection through it.
    virtual void AttachTo(detail::FilterHost& /*host*/) {}

    // Called once, when the connection opens. A filter that speaks first does so here.
    virtual void Begin(ByteList& /*wire*/) {}
    // Takes all of the bytes. What they hold for the session goes to `plain`, and any answer to `wire`.
    virtual void Decode(ConstBytes bytes, ByteList& plain, ByteList& wire) = 0;
    // Whether the peer has said that it will send no more.
    virtual bool HasEnded() const = 0;

    // What the session sends waits until this is true.
    virtual bool CanEncode() const = 0;
    virtual void Encode(ConstBytes plain, ByteList& wire) = 0;
    // While the connection closes: gives the next piece of a long answer of its own, or false.
    virtual bool Continue(ByteList& /*wire*/) { return false; }
    // Called once, when the connection closes and all else has been sent.
    virtual void Finish(ByteList& wire) = 0;
};

// Makes a filter. A service calls it on an I/O thread, once for each connection.
using FilterFactory = std::function<std::unique_ptr<StreamFilter>()>;

// Joins two filters into one, such as WebSocket within TLS. The outer one is next to the socket, and may be empty.
FilterFactory Within(FilterFactory inner, FilterFactory outer);

}  // namespace tickroom
