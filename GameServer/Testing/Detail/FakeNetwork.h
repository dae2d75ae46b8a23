#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ServerCore/Io/IoCore.h"

namespace tickroom::detail {

struct FakeWire;

struct FakeDatagram {
    NetAddress from;
    NetAddress to;
    std::string bytes;
};

struct FakeDatagramFaults {
    double lossChance = 0;
    double repeatChance = 0;
    // Of being overtaken by the next few to the same socket.
    double reorderChance = 0;
};

// Chances run from 0 to 1, and are drawn for each operation.
struct FakeOptions {
    double splitReadChance = 0.3;
    double shortSendChance = 0.3;
    // Of putting a completion off until the next Poll.
    double delayChance = 0.25;
    // Of a connect failing, or of a send or a receive resetting its connection.
    double failureChance = 0;
    // What one direction of a connection holds before sends wait for the reader.
    std::size_t bufferBytes = std::size_t{64} * 1024;
    FakeDatagramFaults datagrams{};
};

// A back end in memory, as awkward as the IoCore contract allows. Its cores reach each other and nothing else.
// When one thread polls them all, the seed decides everything. A caller that breaks the contract fails an assertion.
// Any thread; the cores may outlive it.
class FakeNetwork {
public:
    explicit FakeNetwork(std::uint32_t seed, const FakeOptions& options = {});

    std::unique_ptr<IoCore> CreateCore();
    // What Network's constructor takes.
    std::vector<std::unique_ptr<IoCore>> CreateCores(std::size_t count);

    // The host that later calls of Connect come from. By default it is the one that they connect to.
    void SetPeerAddress(const NetAddress& address);
    // Later calls of Connect get no answer, as behind a firewall that drops packets.
    void SetConnectsUnanswered(bool unanswered);
    // Accepting fails and Connect throws. Peers that have already called Connect wait in the backlog.
    void SetOutOfDescriptors(bool exhausted);
    void SetFailureChance(double chance);
    // Both ends of every connection see a reset.
    void ResetConnections();

    void SetDatagramFaults(const FakeDatagramFaults& faults);
    // It sees each datagram that is sent, and returns whether that passes. It must not call the network.
    void SetDatagramFilter(std::function<bool(const FakeDatagram&)> passes);
    // Delivers one that no socket has sent.
    void InjectDatagram(const FakeDatagram& datagram);

    // Whether no core has anything to deliver.
    bool IsIdle() const;
    // Listeners, datagram sockets and ends of connections that have not been closed.
    std::size_t OpenSockets() const;

private:
    friend class FakeLine;

    std::shared_ptr<FakeWire> wire_;
};

}  // namespace tickroom::detail
