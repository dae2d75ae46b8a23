#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ServerCore/Net/ClientService.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/PacketSession.h"
#include "Tools/Client/ClientTransport.h"

namespace tickroom::test {

// Holds back each direction by half the round trip, on the test's clock.
class DelayedTransport final : public ClientTransport {
public:
    DelayedTransport(Network& network, Duration roundTrip) : network_(network), delay_(roundTrip / 2) {}

    void Open(const ServerAddress& address) override {
        line_ = std::make_shared<Line>(*this);
        ClientService::Create(network_, [this] {
            return line_;
        })->Connect(NetAddress::Resolve(address.host, address.port));
    }
    void Close() override {
        if (line_) std::exchange(line_, nullptr)->Disconnect(CloseReason::Requested);
        outgoing_.clear();
    }
    void Send(const SendBuffer& frames) override { outgoing_.push_back({Now() + delay_, 0, frames}); }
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

private:
    struct Held {
        TimePoint due;
        std::uint16_t id;
        SendBuffer bytes;
    };
    struct Line final : PacketSession {
        explicit Line(const DelayedTransport& owner) : clock(owner.network_.Env().clock), delay(owner.delay_) {}
        void OnPacket(std::uint16_t id, ConstBytes body) override {
            incoming.push_back({clock.Now() + delay, id, SendBuffer::Copy(body)});
        }
        void OnDisconnected(CloseReason reason, std::string_view /*detail*/) override { ended = ToString(reason); }

        const Clock& clock;
        Duration delay;
        std::deque<Held> incoming;
        std::optional<std::string> ended;
    };

    Network& network_;
    const Duration delay_;
    std::shared_ptr<Line> line_;
    std::deque<Held> outgoing_;
};

}  // namespace tickroom::test
