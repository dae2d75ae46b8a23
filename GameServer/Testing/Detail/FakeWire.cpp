#include "GameServer/Testing/Detail/FakeWire.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <system_error>
#include <vector>

#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

bool IsWildcard(const NetAddress& address) {
    return address.Host() == (address.IsIpv6() ? "::" : "0.0.0.0");
}

template <typename Port>
bool Serves(const Port& port, const NetAddress& address) {
    return port.address == address || (port.address.Port() == address.Port() && IsWildcard(port.address));
}

// From the range that systems use for the ports that they choose.
std::uint16_t NextPort(std::uint16_t& last) {
    return last = static_cast<std::uint16_t>((last + 1) | 0x8000);
}

class FakeCategory final : public std::error_category {
public:
    const char* name() const noexcept override { return "fake"; }
    std::error_condition default_error_condition(int code) const noexcept override {
        return static_cast<std::errc>(code);
    }

    std::string message(int code) const override {
        switch (static_cast<std::errc>(code)) {
            case std::errc::address_in_use: return "Address already in use";
            case std::errc::connection_refused: return "Connection refused";
            case std::errc::connection_reset: return "Connection reset by peer";
            case std::errc::network_unreachable: return "Network is unreachable";
            default: return std::generic_category().message(code);
        }
    }
};

}  // namespace

std::error_code FakeError(std::errc error) {
    static const FakeCategory kCategory;
    return {static_cast<int>(error), kCategory};
}

NativeSocket FakeWire::OpenEnd() {
    return ends.try_emplace(NativeSocket{++lastSocket}).first->first;
}

ListeningSocket FakeWire::OpenPort(const NetAddress& address) {
    const NetAddress bound = address.Port() == 0 ? address.WithPort(NextPort(lastPort)) : address;
    if (std::ranges::any_of(ports, [&](const auto& port) { return Serves(port.second, bound); })) {
        throw std::system_error(FakeError(std::errc::address_in_use));
    }
    const NativeSocket socket{++lastSocket};
    ports[socket].address = bound;
    return {socket, bound};
}

bool FakeWire::Link(FakeEnd& caller, const NetAddress& from, const NetAddress& to) {
    const auto found = std::ranges::find_if(ports, [&](const auto& port) { return Serves(port.second, to); });
    if (found == ports.end()) return false;

    const NativeSocket socket = OpenEnd();
    FakeEnd& called = ends.at(socket);
    called.peer = from.WithPort(NextPort(lastPort));
    called.other = &caller;
    caller.other = &called;
    found->second.backlog.push_back(socket);
    Notify(found->second.handle);
    return true;
}

std::vector<BoundDatagramSocket> FakeWire::OpenMailboxes(const NetAddress& address, DatagramUse use,
                                                         std::size_t count) {
    const auto isTaken = [this](const NetAddress& wanted) {
        return std::ranges::any_of(mailboxes, [&](const auto& mailbox) { return Serves(mailbox.second, wanted); });
    };
    if (isTaken(address)) throw std::system_error(FakeError(std::errc::address_in_use));
    NetAddress bound = address;
    while (bound.Port() == 0 || isTaken(bound)) bound = address.WithPort(NextPort(lastMailboxPort));

    std::vector<BoundDatagramSocket> sockets;
    while (sockets.size() < count) {
        sockets.push_back({NativeSocket{++lastSocket}, bound, use});
        mailboxes[sockets.back().socket].address = bound;
    }
    return sockets;
}

// Sockets that share a port get its peers by their ports' numbers.
void FakeWire::Deliver(const FakeDatagram& datagram, std::size_t overtakers) {
    std::vector<FakeMailbox*> sharers;
    for (auto& [socket, mailbox] : mailboxes) {
        if (Serves(mailbox, datagram.to)) sharers.push_back(&mailbox);
    }
    if (sharers.empty()) return;
    FakeMailbox& mailbox = *sharers[datagram.from.Port() % sharers.size()];
    if (overtakers > 0) {
        mailbox.delayed.emplace_back(datagram, overtakers);
        return;
    }
    mailbox.arrived.push_back(datagram);
    for (auto& [delayed, stillToPass] : mailbox.delayed) {
        if (--stillToPass == 0) mailbox.arrived.push_back(delayed);
    }
    std::erase_if(mailbox.delayed, [](const auto& entry) { return entry.second == 0; });
    Notify(mailbox.handle);
}

// Unread bytes are lost, as on Windows. Linux would still deliver them, which hides mistakes.
void FakeWire::Reset(FakeEnd& end) {
    for (FakeEnd* side : {&end, end.other}) {
        if (!side) continue;
        side->wasReset = true;
        side->unread.clear();
        Notify(side->handle);
    }
}

void FakeWire::Close(NativeSocket socket) {
    if (mailboxes.erase(socket) > 0) return;
    if (auto port = ports.extract(socket)) {
        for (const NativeSocket waiting : port.mapped().backlog) {
            Reset(ends.at(waiting));
            Close(waiting);
        }
        return;
    }
    TICKROOM_ASSERT(ends.contains(socket) && "a socket is closed once");
    FakeEnd& end = ends.at(socket);
    if (!end.unread.empty()) Reset(end);
    if (end.other) {
        end.other->other = nullptr;
        end.other->peerFinished = true;
        Notify(end.other->handle);
    }
    ends.erase(socket);
}

}  // namespace tickroom::detail
