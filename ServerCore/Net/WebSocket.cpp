#include "ServerCore/Net/WebSocket.h"

#include <boost/asio/buffer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/role.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/field.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/verb.hpp>
#include <boost/beast/websocket/error.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <boost/beast/websocket/stream_base.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Lists.h"
#include "ServerCore/Net/Gate.h"
#include "ServerCore/Net/WebSocketFrameCounter.h"

namespace tickroom {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::system::error_code;

constexpr std::size_t kBodyPieceBytes = std::size_t{32} * 1024;

// What Beast takes for a socket: it reads what the filter is given, and writes to the filter's wire. Its member
// functions have the names that Asio looks for.
// NOLINTBEGIN(readability-identifier-naming)
class MemoryStream {
public:
    using executor_type = asio::io_context::executor_type;

    explicit MemoryStream(asio::io_context& context) : executor_(context.get_executor()) {}
    executor_type get_executor() const { return executor_; }

    template <typename Buffers>
    std::size_t write_some(const Buffers& buffers, error_code& error) {
        error = {};
        const std::size_t had = output->size();
        output->resize(had + asio::buffer_size(buffers));
        return asio::buffer_copy(asio::buffer(output->data() + had, output->size() - had), buffers);
    }
    template <typename Buffers, typename Handler>
    void async_write_some(const Buffers& buffers, Handler handler) {
        error_code none;
        asio::post(executor_, beast::bind_front_handler(std::move(handler), none, write_some(buffers, none)));
    }

    template <typename Buffers>
    std::size_t read_some(const Buffers& buffers, error_code& /*error*/) {
        const std::size_t count = asio::buffer_copy(buffers, asio::buffer(input.data(), input.size()));
        input = input.subspan(count);
        return count;
    }
    template <typename Buffers, typename Handler>
    void async_read_some(const Buffers& buffers, Handler handler) {
        finishRead = [this, buffers, held = std::make_shared<Handler>(std::move(handler))] {
            error_code none;
            (*held)(none, read_some(buffers, none));
        };
    }

    // Asio's concepts ask for these two, and nothing calls them.
    template <typename Buffers>
    std::size_t write_some(const Buffers& buffers);
    template <typename Buffers>
    std::size_t read_some(const Buffers& buffers);

    ConstBytes input;
    ByteList* output = nullptr;
    std::function<void()> finishRead;

private:
    executor_type executor_;
};

// The connection closes the socket itself.
template <typename Handler>
void async_teardown(beast::role_type /*role*/, MemoryStream& stream, Handler&& handler) {
    asio::post(stream.get_executor(), beast::bind_front_handler(std::forward<Handler>(handler), error_code()));
}
void beast_close_socket(MemoryStream& /*stream*/) {}
// NOLINTEND(readability-identifier-naming)

using SharedContext = std::shared_ptr<asio::io_context>;

// Beast's operations need an io_context, which costs descriptors, so the filters that one factory makes on one I/O
// thread share theirs. Each call of a filter runs it dry, and nothing else does. A thread_local would be simpler, but
// MinGW runs a thread-local's destructor on storage that it has already freed.
class ContextsByThread {
public:
    SharedContext OfThisThread() {
        const std::lock_guard lock(mutex_);
        SharedContext& context = contexts_[std::this_thread::get_id()];
        if (!context) context = std::make_shared<asio::io_context>(1);
        return context;
    }

private:
    std::mutex mutex_;
    std::map<std::thread::id, SharedContext> contexts_;
};

// The messages, which are the same at both ends.
class WebSocketFilter : public StreamFilter {
public:
    bool HasEnded() const override { return hasEnded_; }
    bool CanEncode() const override { return socket_ && socket_->is_open(); }

    void Encode(ConstBytes plain, ByteList& wire) override {
        socket_->next_layer().output = &wire;
        socket_->write(asio::buffer(plain.data(), plain.size()));
    }

    void Finish(ByteList& wire) override {
        if (!CanEncode()) return;
        socket_->next_layer().output = &wire;
        socket_->async_close(closeCode_, [](error_code) {});
        RunDry();
    }

    ~WebSocketFilter() override {
        // Beast's timer may leave a cancelled wait behind.
        if (socket_) socket_->next_layer().finishRead = nullptr;
        socket_.reset();
        RunDry();
    }

protected:
    using Socket = beast::websocket::stream<MemoryStream, false>;

    explicit WebSocketFilter(SharedContext context) : context_(std::move(context)) {}

    void RunDry() {
        context_->restart();
        context_->poll();
    }

    Socket& MakeSocket(ByteList& wire) {
        socket_.emplace(*context_);
        socket_->next_layer().output = &wire;
        socket_->binary(true);
        socket_->auto_fragment(false);
        socket_->read_message_max(kMaxWebSocketMessageBytes);
        return *socket_;
    }

    void EndHandshake(std::string fault) {
        isShakingHands_ = false;
        fault_ = std::move(fault);
        if (fault_.empty()) AwaitMessage();
    }

    void Read(ConstBytes bytes, ByteList& plain, ByteList& wire) {
        MemoryStream& stream = socket_->next_layer();
        stream.input = bytes;
        stream.output = &wire;
        plain_ = &plain;
        const auto isAlive = [&] { return isShakingHands_ || socket_->is_open(); };
        for (RunDry(); !stream.input.empty() && stream.finishRead && isAlive(); RunDry())
            std::exchange(stream.finishRead, nullptr)();
        stream.input = {};
        plain_ = nullptr;
        if (fault_.empty() && !hasEnded_ && !isAlive()) fault_ = "a bad or oversized message";
        if (!fault_.empty()) throw Error(std::string("WebSocket: ").append(fault_));
    }

private:
    void AwaitMessage() {
        socket_->async_read_some(asio::buffer(piece_), [this](error_code error, std::size_t sizeBytes) {
            if (error) {
                hasEnded_ = true;
                if (error != beast::websocket::error::closed) fault_ = error.message();
            } else if (socket_->got_text()) {
                closeCode_ = beast::websocket::close_code::unknown_data;
                fault_ = "a text message";
            } else if (plain_) {
                Append(*plain_, ConstBytes(piece_).first(sizeBytes));
                AwaitMessage();
            }
        });
    }

    const SharedContext context_;
    std::optional<Socket> socket_;
    std::array<std::byte, 1024> piece_{};
    ByteList* plain_ = nullptr;
    beast::websocket::close_code closeCode_ = beast::websocket::close_code::normal;
    std::string fault_;
    bool isShakingHands_ = true;
    bool hasEnded_ = false;
};

class ServerEnd final : public WebSocketFilter {
public:
    ServerEnd(SharedContext context, HttpHandler handler)
        : WebSocketFilter(std::move(context)), handler_(std::move(handler)) {}

    void AttachTo(detail::FilterHost& host) override { host_ = &host; }

    void Decode(ConstBytes bytes, ByteList& plain, ByteList& wire) override {
        if (HasEnded()) return;
        parser_ ? ReadRequest(bytes, plain, wire) : ReadFrames(bytes, plain, wire);
    }

    bool HasEnded() const override { return isAnswered_ || WebSocketFilter::HasEnded(); }

    bool Continue(ByteList& wire) override {
        const std::string_view piece = unsentBody_.substr(0, kBodyPieceBytes);
        Append(wire, AsBytes(piece));
        unsentBody_.remove_prefix(piece.size());
        return !piece.empty();
    }

private:
    void ReadRequest(ConstBytes bytes, ByteList& plain, ByteList& wire) {
        std::optional<HttpRequest> request;
        try {
            request = parser_->Feed(bytes);
            if (request) response_ = AdoptForwardedClient(*request);
        } catch (const Error& error) {
            Append(wire, AsBytes(HttpResponse{400, error.what()}.ToText()));
            throw;
        }
        if (!request) return;
        const std::unique_ptr<HttpRequestParser> parser = std::move(parser_);
        isAnswered_ = true;
        request->isForwarded = host_ && host_->IsForwarded();
        if (!response_) response_ = handler_(*request);
        if (response_) {
            if (host_ && !response_->refusal.empty()) host_->Refuse(response_->refusal);
            if (host_ && response_->status == 200) host_->NoteFileServed();
            Append(wire, AsBytes(response_->ToText(false)));
            if (request->method != "HEAD") unsentBody_ = response_->body;
            return;
        }
        Accept(*request, wire);
        isAnswered_ = false;
        ReadFrames(parser->Rest(), plain, wire);
    }

    // Returns the answer for a client who is over a limit, or null. Throws Error.
    std::shared_ptr<const HttpResponse> AdoptForwardedClient(const HttpRequest& request) {
        if (!host_ || !host_->Proxies().Contains(host_->Peer())) return nullptr;
        const NetAddress client =
            host_->Proxies().FindClient(host_->Peer(), request.Header("x-forwarded-for"), request.Header("forwarded"));
        if (client == host_->Peer() || host_->AdoptClient(client)) return nullptr;
        return std::make_shared<HttpResponse>(HttpResponse{429, "too many connections from your address\n"});
    }

    void ReadFrames(ConstBytes bytes, ByteList& plain, ByteList& wire) {
        if (!host_ || host_->ChargeFrames(frames_.Count(bytes))) Read(bytes, plain, wire);
    }

    void Accept(const HttpRequest& request, ByteList& wire) {
        beast::http::request<beast::http::empty_body> upgrade(beast::http::verb::get, "/", 11);
        for (const auto& [name, value] : request.headers) upgrade.set(name, value);
        Socket& socket = MakeSocket(wire);
        // Emscripten's sockets ask for this one, and a browser drops a connection whose answer does not name it.
        if (std::ranges::count(detail::SplitList(request.Header("sec-websocket-protocol")), "binary") > 0) {
            socket.set_option(beast::websocket::stream_base::decorator([](beast::websocket::response_type& answer) {
                answer.set(beast::http::field::sec_websocket_protocol, "binary");
            }));
        }
        error_code error;
        socket.accept(upgrade, error);
        if (error) throw Error(error.message());
        EndHandshake({});
    }

    const HttpHandler handler_;
    detail::FilterHost* host_ = nullptr;
    detail::WebSocketFrameCounter frames_;
    std::unique_ptr<HttpRequestParser> parser_ = std::make_unique<HttpRequestParser>();
    std::shared_ptr<const HttpResponse> response_;
    std::string_view unsentBody_;
    bool isAnswered_ = false;  // With anything but a WebSocket.
};

class ClientEnd final : public WebSocketFilter {
public:
    ClientEnd(SharedContext context, std::string host) : WebSocketFilter(std::move(context)), host_(std::move(host)) {}

    void Begin(ByteList& wire) override {
        MakeSocket(wire).async_handshake(host_, "/", [this](error_code error) {
            EndHandshake(error ? "the handshake failed: " + error.message() : "");
        });
        RunDry();
    }

    void Decode(ConstBytes bytes, ByteList& plain, ByteList& wire) override {
        if (!HasEnded()) Read(bytes, plain, wire);
    }

private:
    const std::string host_;
};

}  // namespace

FilterFactory MakeWebSocketServer(HttpHandler handler) {
    return
        [shared = std::make_shared<HttpHandler>(std::move(handler)), contexts = std::make_shared<ContextsByThread>()] {
            return std::make_unique<ServerEnd>(contexts->OfThisThread(),
                                               [shared](const HttpRequest& request) { return (*shared)(request); });
        };
}

FilterFactory MakeWebSocketClient(std::string host) {
    return [named = std::move(host), contexts = std::make_shared<ContextsByThread>()] {
        return std::make_unique<ClientEnd>(contexts->OfThisThread(), named);
    };
}

}  // namespace tickroom
