#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <utility>

#include "GameServer/Admin/MessageJson.h"
#include "Protocol/Result.h"
#include "ServerCore/Base/Clock.h"

namespace tickroom {

// Sends requests to a studio's own backend, over HTTP or HTTPS. Server::Http gives it. Any thread may use it, and none
// of its functions waits.
//
//     server.Http().PostJson<Prize>({.url = backend + "/redeem"}, coupon, [](const Result<Prize>& prize) { ... });
//
// `done` runs exactly once, on the game queue. Nothing is ever sent twice, and no redirect is followed.
class HttpClient {
public:
    struct Request {
        // http:// or https://, without a user or a password.
        std::string url{};
        std::string method = "GET";
        // The client encodes these and adds them to the URL. Put a player's text here or in the body, never in `url`.
        Options query{};
        Options headers{};
        std::string body{};
        // For the whole request, from Send until the last byte of the response. At most 10 minutes.
        Duration timeout = std::chrono::seconds(5);
        // The largest body that the response may have. At most 64 MiB.
        std::size_t maxResponseBytes = std::size_t{1} << 20;
    };

    struct Response {
        unsigned status = 200;
        std::string body{};
        // By name in lower case. The values of a header that comes more than once are joined with commas.
        Options headers{};
    };

    HttpClient(const HttpClient&) = delete;
    HttpClient& operator=(const HttpClient&) = delete;

    // Gives `done` the response, whatever its status. After a Failure with TimedOut, ConnectionLost, Failed or
    // Shutdown, the backend may or may not have acted. After BadRequest or Busy, nothing was sent.
    virtual void Send(Request request, OnResult<Response> done) = 0;

    // These two read the response as a Protobuf message in JSON, and ignore its unknown fields. A status outside 200 to
    // 299 is a Failure: NotFound for 404, Denied for any other 4xx, and Failed for the rest.
    template <typename Reply>
    void GetJson(Request request, OnResult<Reply> done) {
        request.method = "GET";
        SendForJson(std::move(request), std::move(done));
    }
    template <typename Reply>
    void PostJson(Request request, const google::protobuf::Message& body, OnResult<Reply> done) {
        request.method = "POST";
        SetJsonBody(request, body);
        SendForJson(std::move(request), std::move(done));
    }

protected:
    HttpClient() = default;
    virtual ~HttpClient() = default;

private:
    static void SetJsonBody(Request& request, const google::protobuf::Message& body);
    static Result<> ReadJson(const Result<Response>& response, google::protobuf::Message& reply);

    template <typename Reply>
    void SendForJson(Request request, OnResult<Reply> done) {
        Send(std::move(request), [typed = std::move(done)](const Result<Response>& response) {
            if (!typed) return;
            Reply reply;
            const Result<> read = ReadJson(response, reply);
            typed(read ? Result<Reply>(std::move(reply)) : Result<Reply>(read.AsFailure()));
        });
    }
};

}  // namespace tickroom
