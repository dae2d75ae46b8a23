#include "ServerCore/Io/AsioCore.h"

#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/basic_stream_socket.hpp>
#include <boost/asio/buffer.hpp>
#include <boost/asio/error.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Io/PosixCore.h"
#include "ServerCore/Io/ReadBuffer.h"

namespace tickroom {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using BoostError = boost::system::error_code;
// Naming the executor spares every operation the type-erased default.
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;
using Acceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;

// A peer that never stops sending keeps one handler always ready, so a batch needs an end. Sends wait for it.
constexpr std::size_t kMaxCompletionsPerPoll = 4096;
constexpr std::size_t kMaxReceivedBytesPerPoll = std::size_t{2} * 1024 * 1024;

std::error_code ToError(const BoostError& error) {
    return error ? std::error_code(error.value(), std::system_category()) : std::error_code();
}

tcp::endpoint ToEndpoint(const NetAddress& address) {
    const NetAddress::Native native = address.ToNative();
    tcp::endpoint endpoint;
    std::memcpy(endpoint.data(), native.storage.data(), native.sizeBytes);
    return endpoint;
}

// Asio uses the protocol only to size addresses, and IPv6 is the larger.
template <class AsioObject>
AsioObject Wrap(asio::io_context& context, NativeSocket socket) {
    AsioObject object(context);
    BoostError error;
    object.assign(tcp::v6(), posix::Descriptor(socket), error);
    if (error) {
        close(posix::Descriptor(socket));
        throw std::system_error(ToError(error));
    }
    return object;
}

class AsioSocket;

// What the sockets share with their core for one Poll.
struct Batch {
    struct Sent {
        AsioSocket* socket;
        std::size_t sizeBytes;
    };

    std::size_t receivedBytes = 0;
    std::vector<Sent> sent;  // at once, and not yet reported
};

class AsioSocket final : public IoSocket {
public:
    AsioSocket(IoCore& core, Socket socket, Batch& batch, std::shared_ptr<SocketEvents> owner)
        : IoSocket(core, std::move(owner)), socket_(std::move(socket)), batch_(batch) {
        posix::TuneConnection(socket_.native_handle());
        BoostError ignored;
        socket_.non_blocking(true, ignored);  // NOLINT(bugprone-unused-return-value): a valid descriptor cannot refuse
    }

    void Connect(const NetAddress& address) {
        Began();
        socket_.async_connect(ToEndpoint(address), [this](const BoostError& error) {
            if (Ended()) Events().OnConnectCompleted(ToError(error));
        });
    }

    void StartReceiving() override {
        Began();
        const MutableBytes space = buffer_.Space();
        socket_.async_read_some(asio::buffer(space.data(), space.size()),
                                [this](const BoostError& error, std::size_t size) { OnReceive(error, size); });
    }

    void StopReceiving() override { isDeaf_ = true; }

    void Send(std::span<const ConstBytes> buffers) override {
        gathered_.clear();
        for (const ConstBytes buffer : buffers) gathered_.emplace_back(buffer.data(), buffer.size());
        Began();
        // Nearly always the system has room, and Asio would allocate an operation only to say so.
        BoostError failure;
        const std::size_t sent = socket_.write_some(std::span(gathered_), failure);
        if (!failure) {
            batch_.sent.push_back({this, sent});
        } else if (failure == asio::error::would_block) {
            socket_.async_write_some(std::span(gathered_),
                                     [this](const BoostError& error, std::size_t size) { OnSend(error, size); });
        } else {
            asio::post(socket_.get_executor(), [this, failure] { OnSend(failure, 0); });
        }
    }

    void OnSend(const BoostError& error, std::size_t size) {
        if (Ended()) Events().OnSendCompleted(size, ToError(error));
    }

    void FinishSending() override { shutdown(socket_.native_handle(), SHUT_WR); }

    // Set behind Asio's back, since its destructor would undo a linger option that it knows of.
    void ResetOnClose() override { posix::ResetOnClose(socket_.native_handle()); }
    void ProbePeer(Duration patience) override { posix::ProbePeer(socket_.native_handle(), patience); }
    PeerSilence MeasureSilence() override { return posix::MeasureSilence(socket_.native_handle()); }

private:
    void CancelPending() override {
        BoostError ignored;
        socket_.cancel(ignored);  // NOLINT(bugprone-unused-return-value): it only repeats the error
    }

    void OnReceive(const BoostError& error, std::size_t size) {
        batch_.receivedBytes += size;
        if (!Ended()) return;
        if (error) {
            Events().OnReceiveEnded(error == asio::error::eof ? std::error_code() : ToError(error));
            return;
        }
        Events().OnReceived(buffer_.First(size));
        if (IsClosing() || isDeaf_) return;
        buffer_.FitTo(size);
        StartReceiving();
    }

    Socket socket_;
    Batch& batch_;
    ReadBuffer buffer_;
    bool isDeaf_ = false;
    std::vector<asio::const_buffer> gathered_;
};

class AsioAcceptor final : public IoAcceptor {
public:
    AsioAcceptor(IoCore& core, Acceptor acceptor, std::shared_ptr<AcceptorEvents> owner)
        : IoAcceptor(core, std::move(owner)), acceptor_(std::move(acceptor)), accepted_(acceptor_.get_executor()) {}

    void Start() override {
        Began();
        acceptor_.async_accept(accepted_, peer_, [this](const BoostError& error) { OnAccept(error); });
    }

private:
    void CancelPending() override {
        BoostError ignored;
        acceptor_.cancel(ignored);  // NOLINT(bugprone-unused-return-value): it only repeats the error
    }

    void OnAccept(const BoostError& error) {
        if (!Ended()) return;
        if (posix::IsOutOfResources(error.value())) {
            Events().OnAcceptFailed(ToError(error));
            return;
        }
        if (!error) Events().OnAccepted(NativeSocket{accepted_.release()}, NetAddress::FromNative(peer_.data()));
        if (!IsClosing()) Start();
    }

    Acceptor acceptor_;
    Socket accepted_;
    tcp::endpoint peer_;
};

// Asio only says when the descriptor is ready.
class AsioDatagramSocket final : public posix::DatagramSocket {
public:
    using Watched = asio::posix::basic_stream_descriptor<asio::io_context::executor_type>;

    AsioDatagramSocket(PosixCore& core, const BoundDatagramSocket& bound, Watched watched,
                       std::shared_ptr<DatagramEvents> owner)
        : DatagramSocket(core, bound, core.Batches(), std::move(owner)), watched_(std::move(watched)) {
        WaitToRead();
    }

private:
    void WaitToRead() override {
        Began();
        watched_.async_wait(Watched::wait_read, [this](const BoostError&) {
            if (Ended()) OnReadable();
        });
    }

    void WaitToWrite() override {
        Began();
        watched_.async_wait(Watched::wait_write, [this](const BoostError&) {
            if (Ended()) Events().OnWritable();
        });
    }

    void CancelPending() override {
        BoostError ignored;
        watched_.cancel(ignored);  // NOLINT(bugprone-unused-return-value): it only repeats the error
    }

    Watched watched_;
};

class AsioCore final : public PosixCore {
public:
    // Asio opens its epoll descriptors with the first socket. Left until then, a failure would end the I/O thread.
    AsioCore() { const Socket first(context_); }

    std::string_view Name() const override { return "asio"; }
    void Wake() override {
        asio::post(context_, [] {});
    }

    IoAcceptor& AdoptListener(NativeSocket socket, std::shared_ptr<AcceptorEvents> owner) override {
        return *new AsioAcceptor(*this, Wrap<Acceptor>(context_, socket), std::move(owner));
    }

    IoSocket& Adopt(NativeSocket socket, std::shared_ptr<SocketEvents> owner) override {
        return *new AsioSocket(*this, Wrap<Socket>(context_, socket), batch_, std::move(owner));
    }

    IoSocket& Connect(const NetAddress& address, std::shared_ptr<SocketEvents> owner) override {
        auto* socket =
            new AsioSocket(*this, Wrap<Socket>(context_, posix::OpenSocket(address)), batch_, std::move(owner));
        socket->Connect(address);
        return *socket;
    }

    IoDatagramSocket& AdoptDatagrams(const BoundDatagramSocket& bound, std::shared_ptr<DatagramEvents> owner) override {
        AsioDatagramSocket::Watched watched(context_);
        BoostError error;
        // NOLINTNEXTLINE(bugprone-unused-return-value): it only repeats the error
        watched.assign(posix::Descriptor(bound.socket), error);
        if (error) {
            Discard(bound.socket);
            throw std::system_error(ToError(error));
        }
        return *new AsioDatagramSocket(*this, bound, std::move(watched), std::move(owner));
    }

private:
    std::size_t Complete(Duration timeout) override {
        batch_.receivedBytes = 0;
        reporting_.swap(batch_.sent);
        for (const auto [socket, sizeBytes] : reporting_) socket->OnSend({}, sizeBytes);
        const std::size_t reported = reporting_.size();
        std::size_t completions = reported;
        reporting_.clear();
        if (completions == 0 && timeout > Duration::zero()) completions = context_.run_one_for(timeout);
        while (completions < kMaxCompletionsPerPoll + reported && batch_.receivedBytes < kMaxReceivedBytesPerPoll &&
               context_.poll_one() != 0) {
            ++completions;
        }
        return completions;
    }

    // One thread does all I/O; only the scheduler's lock remains, for Wake.
    asio::io_context context_{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};
    asio::executor_work_guard<asio::io_context::executor_type> neverOutOfWork_{context_.get_executor()};
    Batch batch_;
    std::vector<Batch::Sent> reporting_;
};

}  // namespace

std::unique_ptr<IoCore> CreateAsioCore() {
    return std::make_unique<AsioCore>();
}

}  // namespace tickroom
