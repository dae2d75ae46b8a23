#pragma once

#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "GameServer/Admin/MessageJson.h"
#include "Protocol/Result.h"

namespace tickroom {

// A game's own routes on the admin port, under /game/. Each needs the admin token. The request and the reply are
// Protobuf messages, which the operator writes and reads as JSON.
//
//     server.Routes().Post<Gift>("gift", [&server](const Gift& gift, OnResult<> reply) { ... });
//
// The function runs on the game queue. It gives the result to `reply`, at once or later and from any thread. The
// operator gets an error if the function throws, drops `reply` or passes call_timeout_s.
class GameRoutes {
public:
    template <typename Request, typename Reply>
    using Serve = std::function<void(const Request&, OnResult<Reply> reply)>;

    GameRoutes(const GameRoutes&) = delete;
    GameRoutes& operator=(const GameRoutes&) = delete;

    // Call Post and Get before the server starts. A name has lower-case letters, digits, '-', '_' and '/'. They throw
    // Error for any other name, and for a route that is there already.

    // For a route that changes something. The request is the body, which is logged.
    template <typename Request, typename Reply = std::monostate>
    void Post(const std::string& name, std::type_identity_t<Serve<Request, Reply>> serve) {
        Add("POST", name, InJson<Request, Reply>(std::move(serve)));
    }
    // For a route that only looks. The request's fields are in the query, as in /game/hero?name=Ann.
    template <typename Request, typename Reply>
    void Get(const std::string& name, Serve<Request, Reply> serve) {
        Add("GET", name, InJson<Request, Reply>(std::move(serve)));
    }

protected:
    using ServeJson = Serve<std::string, std::string>;

    GameRoutes() = default;
    virtual ~GameRoutes() = default;

private:
    virtual void Add(const std::string& method, const std::string& name, ServeJson serve) = 0;

    template <typename Reply>
    static Result<std::string> ToJson(const Result<Reply>& result) {
        if (!result) return result.AsFailure();
        if constexpr (std::is_same_v<Reply, std::monostate>) {
            return std::string("{}");
        } else {
            return detail::MessageToJson(*result);
        }
    }

    template <typename Request, typename Reply>
    static ServeJson InJson(Serve<Request, Reply> serve) {
        return [typed = std::move(serve)](const std::string& json, OnResult<std::string> reply) {
            Request request;
            try {
                // A misspelt field would leave a default in force.
                detail::MessageFromJson(json, request, detail::UnknownFields::Refused);
            } catch (const Error& error) {
                throw Failure(error.what(), Reason::BadRequest);
            }
            typed(request, [send = std::move(reply)](const Result<Reply>& result) { send(ToJson(result)); });
        };
    }
};

}  // namespace tickroom
