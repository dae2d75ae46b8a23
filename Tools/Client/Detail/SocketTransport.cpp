#include "Tools/Client/Detail/SocketTransport.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Job/JobQueue.h"
#include "ServerCore/Job/JobSystem.h"
#include "ServerCore/Net/ClientService.h"
#include "ServerCore/Net/DatagramPort.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/PacketSession.h"
#include "ServerCore/Net/Tls.h"

namespace tickroom::detail {
namespace {

// For a game that stops polling while it loads a level.
constexpr std::size_t kMaxUnpolledBytes = std::size_t{64} * 1024 * 1024;
// The server goes back to the session long before, as nothing is being acknowledged.
constexpr std::size_t kMaxUnpolledDatagrams = 1024;

// One attempt to connect. The game thread, the dialling thread and the I/O thread meet here.
class Line final : public PacketSession {
public:
    void Post(const SendBuffer& frames) {
        const std::lock_guard lock(mutex_);
        isOpen_ ? void(Send(frames)) : unsent_.push_back(frames);
    }

    void HangUp() {
        const std::lock_guard lock(mutex_);
        isUnwanted_ = true;
        if (isOpen_) Disconnect(CloseReason::Requested);
    }

    void End(std::string why) {
        const std::lock_guard lock(mutex_);
        ended_ = std::move(why);
    }

    std::optional<std::string> Drain(const ClientTransport::PacketCallback& onPacket) {
        std::unique_lock lock(mutex_);
        const std::vector<Arrival> arrivals = std::exchange(arrivals_, {});
        std::optional<std::string> ended = ended_;
        arrivedBytes_ = 0;
        lock.unlock();
        for (const Arrival& arrival : arrivals) onPacket(arrival.id, arrival.body.Bytes(), arrival.time);
        return ended;
    }

private:
    struct Arrival {
        std::uint16_t id;
        SendBuffer body;
        TimePoint time;
    };

    void OnConnected() override {
        const std::lock_guard lock(mutex_);
        isOpen_ = true;
        isUnwanted_ ? Disconnect(CloseReason::Requested) : void(Send(SendBuffer::Join(std::exchange(unsent_, {}))));
    }

    void OnPacket(std::uint16_t id, ConstBytes body) override {
        const std::lock_guard lock(mutex_);
        arrivals_.push_back({id, SendBuffer::Copy(body), std::chrono::steady_clock::now()});
        arrivedBytes_ += sizeof(Arrival) + body.size();
        if (arrivedBytes_ > kMaxUnpolledBytes) Disconnect(CloseReason::Requested, "64 MiB have waited for Poll");
    }

    void OnDisconnected(CloseReason reason, std::string_view detail) override {
        End(fmt::format("{}{}{}", ToString(reason), detail.empty() ? "" : ": ", detail));
    }

    std::mutex mutex_;  // guards what follows
    bool isOpen_ = false;
    bool isUnwanted_ = false;
    std::vector<SendBuffer> unsent_;
    std::vector<Arrival> arrivals_;
    std::size_t arrivedBytes_ = 0;
    std::optional<std::string> ended_;
};

// The UDP socket that goes with one Line. The game thread and the I/O thread meet in its inbox.
class DatagramLine {
public:
    // Throws Error.
    DatagramLine(Network& network, const NetAddress& server)
        : server_(server),
          port_(DatagramPort::ForClient(network, server,
                                        [inbox = inbox_](std::span<const Datagram> batch) { inbox->Add(batch); })) {}

    void Send(ConstBytes datagram) {
        port_->Enqueue(0, {.peer = server_, .bytes = datagram});
        port_->Flush(0);
    }

    // The callback may destroy this.
    void Drain(const ClientTransport::DatagramCallback& onDatagram) {
        for (const Arrival& arrival : inbox_->Take()) onDatagram(arrival.bytes.Bytes(), arrival.time);
    }

private:
    struct Arrival {
        SendBuffer bytes;
        TimePoint time;
    };

    class Inbox {
    public:
        void Add(std::span<const Datagram> batch) {
            const TimePoint now = std::chrono::steady_clock::now();
            const std::lock_guard lock(mutex_);
            for (const Datagram& datagram : batch) {
                if (arrivals_.size() < kMaxUnpolledDatagrams)
                    arrivals_.push_back({SendBuffer::Copy(datagram.bytes), now});
            }
        }

        std::vector<Arrival> Take() {
            const std::lock_guard lock(mutex_);
            return std::exchange(arrivals_, {});
        }

    private:
        std::mutex mutex_;
        std::vector<Arrival> arrivals_;
    };

    const NetAddress server_;
    const std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
    const std::unique_ptr<DatagramPort> port_;
};

class SocketTransport final : public ClientTransport {
public:
    ~SocketTransport() override {
        Close();
        dialler_.Stop();
        if (network_) network_->Stop(std::chrono::milliseconds(100));
    }

    void Open(const ServerAddress& address) override {
        Close();
        line_ = std::make_shared<Line>();
        dialling_->DoEssential([this, address, line = line_] { Dial(address, line); });
    }

    void Close() override {
        datagrams_.reset();
        if (line_) std::exchange(line_, nullptr)->HangUp();
    }

    void Send(const SendBuffer& frames) override {
        if (line_) line_->Post(frames);
    }

    std::optional<std::string> Drain(const PacketCallback& onPacket) override {
        // A callback may close it.
        const std::shared_ptr<Line> line = line_;
        return line ? line->Drain(onPacket) : std::nullopt;
    }

    TimePoint Now() const override { return clock_.Now(); }

    bool HasDatagrams() const override { return true; }

    // The line has brought a welcome, so the dialling thread has made the network.
    void OpenDatagrams(std::uint16_t port) override {
        if (!line_) return;
        try {
            datagrams_ = std::make_unique<DatagramLine>(*network_, line_->Peer().WithPort(port));
        } catch (const Error&) {
            datagrams_.reset();
        }
    }

    void SendDatagram(ConstBytes datagram) override {
        if (datagrams_) datagrams_->Send(datagram);
    }

    void DrainDatagrams(const DatagramCallback& onDatagram) override {
        if (datagrams_) datagrams_->Drain(onDatagram);
    }

private:
    // On the dialling thread, since looking a name up waits.
    void Dial(const ServerAddress& address, const std::shared_ptr<Line>& line) {
        try {
            const NetAddress resolved = NetAddress::Resolve(address.host, address.port);
            if (!network_) {
                network_ = std::make_unique<Network>(env_, NetworkOptions{.gather = Duration::zero()});
                network_->Start();
            }
            // The service lasts as long as its session, so it must not own it.
            ClientService::Create(
                *network_, [&line] { return line; }, ServiceLimits::ForClients(),
                address.useTls ? MakeTlsClient({address.host, address.tlsAuthorityFile}) : nullptr)
                ->Connect(resolved);
        } catch (...) {
            line->End(CurrentExceptionText());
        }
    }

    SystemClock clock_;
    SilentLogger log_;
    Counters counters_;
    const Environment env_{clock_, log_, counters_};
    std::unique_ptr<Network> network_;  // The dialling thread makes it.
    JobSystem dialler_{env_, {.workers = 1}};
    const std::shared_ptr<JobQueue> dialling_ = std::make_shared<JobQueue>(dialler_, "dialling");
    std::shared_ptr<Line> line_;
    std::unique_ptr<DatagramLine> datagrams_;
};

}  // namespace

std::unique_ptr<ClientTransport> MakeSocketTransport() {
    return std::make_unique<SocketTransport>();
}

}  // namespace tickroom::detail
