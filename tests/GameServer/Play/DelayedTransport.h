#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "ServerCore/Net/ClientService.h"
#include "ServerCore/Net/DatagramPort.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/PacketSession.h"
#include "Tools/Client/ClientTransport.h"

namespace tickroom::test {

// Holds back each direction by half the round trip, on the test's clock. Each packet and datagram gets a random
// part of the jitter on top.
class DelayedTransport final : public ClientTransport {
public:
    DelayedTransport(Network& network, Duration roundTrip) : network_(network), delay_(roundTrip / 2) {}

    Duration jitter{};

    void Open(const ServerAddress& address) override {
        server_ = NetAddress::Resolve(address.host, address.port);
        line_ = std::make_shared<Line>(*this);
        ClientService::Create(network_, [this] { return line_; })->Connect(server_);
    }
    void Close() override {
        if (line_) std::exchange(line_, nullptr)->Disconnect(CloseReason::Requested);
        outgoing_.clear();
        port_.reset();
    }
    void Send(const SendBuffer& frames) override { outgoing_.push_back({Due(), 0, frames}); }
    std::optional<std::string> Drain(const PacketCallback& onPacket) override {
        const std::shared_ptr<Line> line = line_;
        for (; !outgoing_.empty() && outgoing_.front().due <= Now(); outgoing_.pop_front())
            line->Send(outgoing_.front().bytes);
        for (std::deque<Held>& in = line->incoming; !in.empty() && in.front().due <= Now(); in.pop_front()) {
            onPacket(in.front().id, in.front().bytes.Bytes(), in.front().due);
        }
        return line->incoming.empty() ? line->ended : std::nullopt;
    }
    TimePoint Now() const override { return network_.Env().clock.Now(); }

    bool HasDatagrams() const override { return true; }
    void OpenDatagrams(std::uint16_t port) override {
        server_ = server_.WithPort(port);
        port_ = DatagramPort::ForClient(network_, server_, [this](std::span<const Datagram> batch) {
            for (const Datagram& datagram : batch) datagramsIn_.emplace(Due(), SendBuffer::Copy(datagram.bytes));
        });
    }
    void SendDatagram(ConstBytes datagram) override { datagramsOut_.emplace(Due(), SendBuffer::Copy(datagram)); }
    void DrainDatagrams(const DatagramCallback& onDatagram) override {
        for (; IsDue(datagramsOut_); datagramsOut_.erase(datagramsOut_.begin()))
            port_->Enqueue(0, {.peer = server_, .bytes = datagramsOut_.begin()->second.Bytes()});
        for (; IsDue(datagramsIn_); datagramsIn_.erase(datagramsIn_.begin()))
            onDatagram(datagramsIn_.begin()->second.Bytes(), datagramsIn_.begin()->first);
    }

private:
    using HeldDatagrams = std::multimap<TimePoint, SendBuffer>;

    TimePoint Due() { return Now() + delay_ + jitter * static_cast<int>(random_() % 100) / 100; }
    bool IsDue(const HeldDatagrams& held) const { return port_ && !held.empty() && held.begin()->first <= Now(); }

    struct Held {
        TimePoint due;
        std::uint16_t id;
        SendBuffer bytes;
    };
    struct Line final : PacketSession {
        explicit Line(DelayedTransport& transport) : owner(transport) {}
        // It is given nothing once the transport has closed it.
        void OnPacket(std::uint16_t id, ConstBytes body) override {
            incoming.push_back({owner.Due(), id, SendBuffer::Copy(body)});
        }
        void OnDisconnected(CloseReason reason, std::string_view /*detail*/) override { ended = ToString(reason); }

        DelayedTransport& owner;
        std::deque<Held> incoming;
        std::optional<std::string> ended;
    };

    Network& network_;
    const Duration delay_;
    std::shared_ptr<Line> line_;
    std::deque<Held> outgoing_;
    NetAddress server_;
    std::unique_ptr<DatagramPort> port_;
    HeldDatagrams datagramsIn_;
    HeldDatagrams datagramsOut_;
    std::minstd_rand random_{1};  // NOLINT(bugprone-random-generator-seed)
};

}  // namespace tickroom::test
