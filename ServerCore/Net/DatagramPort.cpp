#include "ServerCore/Net/DatagramPort.h"

#include <fmt/format.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Net/BindWhenFree.h"
#include "ServerCore/Net/IoLoop.h"
#include "ServerCore/Net/Network.h"

namespace tickroom {

// Senders add to one batch while the loop's thread sends from another, as in a connection's SendQueue.
class DatagramPort::Socket final : public DatagramEvents,
                                   public IoLoop::Member,
                                   public std::enable_shared_from_this<Socket> {
public:
    Socket(const Environment& env, IoLoop& loop, Handler handler)
        : log_(env.log),
          bytesReceived_(env.counters["bytes.received"]),
          bytesSent_(env.counters["bytes.sent"]),
          received_(env.counters["datagrams.received"]),
          sent_(env.counters["datagrams.sent"]),
          dropped_(env.counters["datagrams.dropped"]),
          loop_(loop),
          handler_(std::move(handler)) {}

    // These four are for any thread.
    void Start(const BoundDatagramSocket& bound) {
        if (!loop_.Post([self = shared_from_this(), bound] { self->Adopt(bound); })) loop_.Core().Discard(bound.socket);
    }

    void Stop() {
        if (!hasClosed_) loop_.Post([self = shared_from_this()] { self->Close(); });
    }

    void Enqueue(const Datagram& datagram) {
        const std::lock_guard lock(mutex_);
        if (added_.bytes.size() + datagram.bytes.size() > kMaxWaitingBytes) {
            dropped_.Add();
            return;
        }
        added_.Add(datagram);
        if (!isScheduled_) isScheduled_ = loop_.Schedule(shared_from_this());
    }

    void Flush() {
        if (isScheduled_) loop_.Wake();
    }

private:
    struct Batch {
        struct Entry {
            NetAddress peer;
            NetAddress local;
            std::size_t sizeBytes;
        };

        std::vector<Entry> entries;
        ByteList bytes;

        void Add(const Datagram& datagram) {
            Append(bytes, datagram.bytes);
            entries.push_back({datagram.peer, datagram.local, datagram.bytes.size()});
        }
    };

    void Adopt(const BoundDatagramSocket& bound) {
        try {
            socket_ = &loop_.Core().AdoptDatagrams(bound, shared_from_this());
        } catch (const std::system_error& error) {
            log_.Error("cannot use UDP at {}: {}", bound.address.ToString(), error.code().message());
            hasClosed_ = true;
            return;
        }
        loop_.Join(*this);
        Write();
    }

    void Close() {
        hasClosed_ = true;
        if (socket_) std::exchange(socket_, nullptr)->Close();
    }

    void Write() {
        while (socket_ && !isFull_ && (!unsent_.empty() || LineUp())) {
            const std::size_t done = socket_->Send(unsent_);
            unsent_ = unsent_.subspan(done);
            isFull_ = !unsent_.empty();
        }
    }

    // False if nothing has been added.
    bool LineUp() {
        leaving_.entries.clear();
        leaving_.bytes.clear();
        {
            const std::lock_guard lock(mutex_);
            std::swap(added_, leaving_);
        }
        linedUp_.clear();
        ConstBytes rest = leaving_.bytes;
        for (const auto& [peer, local, sizeBytes] : leaving_.entries) {
            linedUp_.push_back({peer, local, rest.first(sizeBytes)});
            rest = rest.subspan(sizeBytes);
        }
        unsent_ = linedUp_;
        sent_.Add(linedUp_.size());
        bytesSent_.Add(leaving_.bytes.size());
        return !unsent_.empty();
    }

    void OnScheduled() override {
        {
            const std::lock_guard lock(mutex_);
            isScheduled_ = false;
        }
        Write();
    }

    void OnWritable() override {
        isFull_ = false;
        Write();
    }

    void OnDatagrams(std::span<const Datagram> batch) override {
        std::size_t sizeBytes = 0;
        for (const Datagram& datagram : batch) sizeBytes += datagram.bytes.size();
        bytesReceived_.Add(sizeBytes);
        received_.Add(batch.size());
        try {
            handler_(batch);
        } catch (...) {
            log_.Error("a handler of datagrams threw: {}", CurrentExceptionText());
        }
    }

    void OnSweep(TimePoint /*now*/) override {}
    void OnStop(IoLoop::StopMode /*mode*/) override { Close(); }
    void OnClosed() override { loop_.Leave(*this); }

    Logger& log_;
    Counter& bytesReceived_;
    Counter& bytesSent_;
    Counter& received_;
    Counter& sent_;
    Counter& dropped_;
    IoLoop& loop_;
    // Once it is set, the network may have gone.
    std::atomic<bool> hasClosed_ = false;

    std::mutex mutex_;  // taken before the loop's; guards changes to these two
    Batch added_;
    std::atomic<bool> isScheduled_ = false;

    // The loop's thread alone.
    const Handler handler_;
    IoDatagramSocket* socket_ = nullptr;  // null unless open
    Batch leaving_;
    std::vector<Datagram> linedUp_;
    std::span<const Datagram> unsent_;
    bool isFull_ = false;
};

std::unique_ptr<DatagramPort> DatagramPort::ForServer(Network& network, const NetAddress& address,
                                                      const Handler& handler) {
    return std::make_unique<DatagramPort>(network, address, DatagramUse::Server, handler);
}

// A client of a server on its own machine opens nothing that a firewall would ask the player about.
std::unique_ptr<DatagramPort> DatagramPort::ForClient(Network& network, const NetAddress& server,
                                                      const Handler& handler) {
    const NetAddress own = server.IsLoopback() ? server.WithPort(0) : server.Prefix(0);
    return std::make_unique<DatagramPort>(network, own, DatagramUse::Client, handler);
}

DatagramPort::DatagramPort(Network& network, const NetAddress& address, DatagramUse use, const Handler& handler) {
    const std::size_t count = use == DatagramUse::Server ? network.loops_.size() : 1;
    std::vector<BoundDatagramSocket> bound;
    try {
        IoCore& core = network.loops_.front()->Core();
        const auto bind = [&] { return core.BindDatagrams(address, use, count); };
        bound = address.Port() == 0 ? bind() : BindWhenFree(bind);
    } catch (const std::system_error& error) {
        throw Error(fmt::format("cannot use UDP at {}: {}", address.ToString(), error.code().message()));
    }
    address_ = bound.front().address;
    for (std::size_t index = 0; index < count; ++index) {
        IoLoop& loop = use == DatagramUse::Server ? *network.loops_[index] : network.NextLoop();
        sockets_.push_back(std::make_shared<Socket>(network.Env(), loop, handler));
        sockets_.back()->Start(bound[index]);
    }
}

DatagramPort::~DatagramPort() {
    for (const std::shared_ptr<Socket>& socket : sockets_) socket->Stop();
}

void DatagramPort::Enqueue(std::size_t flow, const Datagram& datagram) {
    sockets_[flow % sockets_.size()]->Enqueue(datagram);
}

void DatagramPort::Flush(std::size_t flow) {
    sockets_[flow % sockets_.size()]->Flush();
}

}  // namespace tickroom
