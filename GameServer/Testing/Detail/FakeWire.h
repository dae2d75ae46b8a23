#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "GameServer/Testing/Detail/FakeNetwork.h"

// What the cores of one FakeNetwork share: the part that an operating system would keep.
// FakeWire::mutex guards everything here.

namespace tickroom::detail {

// With words for it on every system: MinGW has none for the errors of sockets.
std::error_code FakeError(std::errc error);

class FakeHandle;

// Has the handle's core look at it in its next Poll. Null stands for a socket that no core has taken.
void Notify(FakeHandle* handle);

// One end of a connection.
struct FakeEnd {
    FakeHandle* handle = nullptr;
    FakeEnd* other = nullptr;  // null before connecting, and once the other end has closed
    NetAddress peer;
    std::string unread;
    bool peerFinished = false;
    bool wasReset = false;
    // It ends its half of the stream as soon as the other end has, without being polled.
    bool hangsUpInTurn = false;
};

struct FakePort {
    FakeHandle* handle = nullptr;
    NetAddress address;
    std::deque<NativeSocket> backlog;
};

// A datagram socket.
struct FakeMailbox {
    FakeHandle* handle = nullptr;
    NetAddress address;
    std::vector<FakeDatagram> arrived;
    // Each with the number of datagrams that are still to overtake it.
    std::vector<std::pair<FakeDatagram, std::size_t>> delayed;
};

struct FakeWire {
    FakeWire(std::uint32_t firstSeed, const FakeOptions& chosen) : nextSeed(firstSeed * 1000), options(chosen) {}

    NativeSocket OpenEnd();
    // Throws std::system_error.
    ListeningSocket OpenPort(const NetAddress& address);
    // False when nobody listens there.
    bool Link(FakeEnd& caller, const NetAddress& from, const NetAddress& to);
    // Throws std::system_error.
    std::vector<BoundDatagramSocket> OpenMailboxes(const NetAddress& address, DatagramUse use, std::size_t count);
    void Deliver(const FakeDatagram& datagram, std::size_t overtakers);
    static void Reset(FakeEnd& end);
    void Close(NativeSocket socket);

    std::mutex mutex;
    std::uint32_t nextSeed;
    FakeOptions options;
    std::optional<NetAddress> peerAddress;
    bool connectsUnanswered = false;
    bool outOfDescriptors = false;

    std::map<NativeSocket, FakeEnd> ends;
    std::map<NativeSocket, FakePort> ports;
    std::map<NativeSocket, FakeMailbox> mailboxes;
    std::function<bool(const FakeDatagram&)> datagramFilter;
    std::uint16_t lastMailboxPort = 0;
    std::size_t notifiedHandles = 0;
    std::intptr_t lastSocket = 0;
    std::uint16_t lastPort = 0;
};

std::unique_ptr<IoCore> CreateFakeCore(std::shared_ptr<FakeWire> wire);

}  // namespace tickroom::detail
