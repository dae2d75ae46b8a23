// The fake network's datagrams, which it loses, repeats and reorders.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Testing/Detail/FakeCore.h"

namespace tickroom::detail {
namespace {

// A datagram that is reordered is overtaken by up to so many.
constexpr std::size_t kMostOvertakers = 4;

class FakeDatagramSocket final : public IoDatagramSocket, public FakeHandle {
public:
    FakeDatagramSocket(FakeCore& core, const BoundDatagramSocket& bound, std::shared_ptr<DatagramEvents> owner)
        : IoDatagramSocket(core, std::move(owner)),
          FakeHandle(core, bound.socket),
          bound_(bound),
          mailbox_(wire_.mailboxes.at(bound.socket)) {
        mailbox_.handle = this;
        Began();
        if (!mailbox_.arrived.empty()) Notify();
    }
    ~FakeDatagramSocket() override {
        const Lock lock = fake_.Enter();
        Release();
    }

    std::size_t Send(std::span<const Datagram> batch) override {
        const Lock lock = fake_.Enter();
        TICKROOM_ASSERT(!IsClosing() && "nothing is called after Close");
        TICKROOM_ASSERT(!isFull_ && "the owner waits for OnWritable");
        const std::size_t taken = fake_.Cut(batch.size(), wire_.options.shortSendChance);
        for (const Datagram& datagram : batch.first(taken)) SendOne(datagram);
        isFull_ = taken < batch.size();
        if (isFull_) Notify();
        return taken;
    }

private:
    void SendOne(const Datagram& datagram) {
        TICKROOM_ASSERT(datagram.bytes.size() <= kMaxDatagramBytes);
        const NetAddress from =
            datagram.local == NetAddress() ? bound_.address : datagram.local.WithPort(bound_.address.Port());
        FakeDatagram sent{from, datagram.peer, std::string(AsText(datagram.bytes))};
        const FakeDatagramFaults& faults = wire_.options.datagrams;
        if ((wire_.datagramFilter && !wire_.datagramFilter(sent)) || fake_.Draw(faults.lossChance)) return;
        for (int copies = fake_.Draw(faults.repeatChance) ? 2 : 1; copies > 0; --copies)
            wire_.Deliver(sent, fake_.Draw(faults.reorderChance) ? fake_.Cut(kMostOvertakers, 1) : 0);
    }

    void CancelPending() override {
        const Lock lock = fake_.Enter();
        Notify();
    }

    std::size_t Advance(Lock& lock) override {
        if (IsClosing()) {
            if (!std::exchange(hasEnded_, true)) Ended();
            return 1;
        }
        if (std::exchange(isFull_, false)) Deliver(lock, [&] { Events().OnWritable(); });
        // They are freed after the call, so that an owner that keeps the bytes reads freed memory.
        const std::vector<FakeDatagram> arrived = std::exchange(mailbox_.arrived, {});
        std::vector<Datagram> batch;
        batch.reserve(arrived.size());
        for (const auto& [from, to, bytes] : arrived)
            batch.push_back({from, bound_.NeedsLocalAddresses() ? to.WithPort(0) : NetAddress(), AsBytes(bytes)});
        if (!batch.empty() && !IsClosing()) Deliver(lock, [&] { Events().OnDatagrams(batch); });
        return 1;
    }

    const BoundDatagramSocket bound_;
    FakeMailbox& mailbox_;
    bool isFull_ = false;
    bool hasEnded_ = false;
};

}  // namespace

std::vector<BoundDatagramSocket> FakeCore::BindDatagrams(const NetAddress& address, DatagramUse use,
                                                         std::size_t count) {
    const Lock lock(wire_->mutex);
    return wire_->OpenMailboxes(address, use, count);
}

IoDatagramSocket& FakeCore::AdoptDatagrams(const BoundDatagramSocket& bound, std::shared_ptr<DatagramEvents> owner) {
    const Lock lock = Enter();
    return *new FakeDatagramSocket(*this, bound, std::move(owner));
}

}  // namespace tickroom::detail
