#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "GameServer/Testing/Detail/FakeWire.h"
#include "ServerCore/Base/Error.h"

// One core of a FakeNetwork. Its connections are in FakeCore.cpp, and its datagrams in FakeDatagrams.cpp.

namespace tickroom::detail {

using Lock = std::unique_lock<std::mutex>;

class FakeCore final : public IoCore {
public:
    explicit FakeCore(std::shared_ptr<FakeWire> wire) : wire_(std::move(wire)), random_(wire_->nextSeed++) {}
    ~FakeCore() override { TICKROOM_ASSERT(HandleCount() == 0 && "a core outlives its handles"); }

    std::string_view Name() const override { return "fake"; }

    ListeningSocket Listen(const NetAddress& address) override {
        const Lock lock(wire_->mutex);
        return wire_->OpenPort(address);
    }
    std::vector<BoundDatagramSocket> BindDatagrams(const NetAddress& address, DatagramUse use,
                                                   std::size_t count) override;
    void Discard(NativeSocket socket) override {
        const Lock lock(wire_->mutex);
        wire_->Close(socket);
    }
    void Wake() override {
        const Lock lock(wire_->mutex);
        woken_ = true;
        changed_.notify_one();
    }

    IoAcceptor& AdoptListener(NativeSocket socket, std::shared_ptr<AcceptorEvents> owner) override;
    IoSocket& Adopt(NativeSocket socket, std::shared_ptr<SocketEvents> owner) override;
    IoSocket& Connect(const NetAddress& address, std::shared_ptr<SocketEvents> owner) override;
    IoDatagramSocket& AdoptDatagrams(const BoundDatagramSocket& bound, std::shared_ptr<DatagramEvents> owner) override;

    FakeWire& Wire() const { return *wire_; }

    // Locks the wire for a call that only the core's own thread may make.
    Lock Enter() {
        Lock lock(wire_->mutex);
        if (!thread_) thread_ = std::this_thread::get_id();
        TICKROOM_ASSERT(thread_ == std::this_thread::get_id() && "a core belongs to one thread");
        return lock;
    }

    // The rest is called under the lock. The standard's distributions are avoided: they differ between libraries.
    bool Draw(double chance) { return static_cast<double>(random_()) < chance * 0x1p32; }
    // All of the size or, by the chance, a part. Half of the parts are tiny, since headers are where cuts do harm.
    std::size_t Cut(std::size_t size, double chance) {
        if (size == 0 || !Draw(chance)) return size;
        const std::size_t most = Draw(0.5) ? std::min<std::size_t>(size, 7) : size;
        return 1 + random_() % most;
    }

    void Enlist(FakeHandle& handle) {
        notified_.push_back(&handle);
        ++wire_->notifiedHandles;
        changed_.notify_one();
    }
    void Forget(FakeHandle& handle) { wire_->notifiedHandles -= std::erase(notified_, &handle); }

private:
    std::size_t Complete(Duration timeout) override;

    const std::shared_ptr<FakeWire> wire_;
    std::mt19937 random_;
    std::optional<std::thread::id> thread_;
    std::condition_variable changed_;
    std::deque<FakeHandle*> notified_;
    bool woken_ = false;
};

// What sockets and acceptors have in common. Its functions are called under the wire's lock.
class FakeHandle {
public:
    void Notify() {
        if (!std::exchange(notified_, true)) fake_.Enlist(*this);
    }

    // Returns the number of completions that it delivered.
    std::size_t Visit(Lock& lock) {
        notified_ = false;
        if (!fake_.Draw(wire_.options.delayChance)) return Advance(lock);
        Notify();
        return 0;
    }

protected:
    FakeHandle(FakeCore& core, NativeSocket socket) : fake_(core), wire_(core.Wire()), socket_(socket) {}
    ~FakeHandle() = default;

    virtual std::size_t Advance(Lock& lock) = 0;

    void Release() {
        if (notified_) fake_.Forget(*this);
        wire_.Close(socket_);
    }

    // Owners call back into the core from their events.
    template <class Event>
    static void Deliver(Lock& lock, Event event) {
        lock.unlock();
        event();
        lock.lock();
    }

    FakeCore& fake_;
    FakeWire& wire_;

private:
    const NativeSocket socket_;
    bool notified_ = false;
};

}  // namespace tickroom::detail
