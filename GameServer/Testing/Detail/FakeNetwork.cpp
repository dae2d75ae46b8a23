#include "GameServer/Testing/Detail/FakeNetwork.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "GameServer/Testing/Detail/FakeWire.h"

namespace tickroom::detail {

FakeNetwork::FakeNetwork(std::uint32_t seed, const FakeOptions& options)
    : wire_(std::make_shared<FakeWire>(seed, options)) {}

std::unique_ptr<IoCore> FakeNetwork::CreateCore() {
    const std::lock_guard lock(wire_->mutex);
    return CreateFakeCore(wire_);
}

std::vector<std::unique_ptr<IoCore>> FakeNetwork::CreateCores(std::size_t count) {
    std::vector<std::unique_ptr<IoCore>> cores;
    while (cores.size() < count) cores.push_back(CreateCore());
    return cores;
}

void FakeNetwork::SetPeerAddress(const NetAddress& address) {
    const std::lock_guard lock(wire_->mutex);
    wire_->peerAddress = address;
}

void FakeNetwork::SetConnectsUnanswered(bool unanswered) {
    const std::lock_guard lock(wire_->mutex);
    wire_->connectsUnanswered = unanswered;
}

void FakeNetwork::SetOutOfDescriptors(bool exhausted) {
    const std::lock_guard lock(wire_->mutex);
    wire_->outOfDescriptors = exhausted;
}

void FakeNetwork::SetFailureChance(double chance) {
    const std::lock_guard lock(wire_->mutex);
    wire_->options.failureChance = chance;
}

void FakeNetwork::ResetConnections() {
    const std::lock_guard lock(wire_->mutex);
    for (auto& [socket, end] : wire_->ends) {
        if (end.other) FakeWire::Reset(end);
    }
}

void FakeNetwork::SetDatagramFaults(const FakeDatagramFaults& faults) {
    const std::lock_guard lock(wire_->mutex);
    wire_->options.datagrams = faults;
}

void FakeNetwork::SetDatagramFilter(std::function<bool(const FakeDatagram&)> passes) {
    const std::lock_guard lock(wire_->mutex);
    wire_->datagramFilter = std::move(passes);
}

void FakeNetwork::InjectDatagram(const FakeDatagram& datagram) {
    const std::lock_guard lock(wire_->mutex);
    wire_->Deliver(datagram, 0);
}

bool FakeNetwork::IsIdle() const {
    const std::lock_guard lock(wire_->mutex);
    return wire_->notifiedHandles == 0;
}

std::size_t FakeNetwork::OpenSockets() const {
    const std::lock_guard lock(wire_->mutex);
    return wire_->ends.size() + wire_->ports.size() + wire_->mailboxes.size();
}

}  // namespace tickroom::detail
