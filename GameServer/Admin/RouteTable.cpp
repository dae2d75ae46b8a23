#include "GameServer/Admin/RouteTable.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "GameServer/Admin/AdminRoutes.h"
#include "GameServer/Room/PendingReply.h"
#include "ServerCore/Base/Text.h"
#include "ServerCore/Job/JobQueue.h"
#include "ServerCore/Net/Url.h"

namespace tickroom::detail {
namespace {

// Protobuf's JSON takes a number, an enum or a bool in quotes too. Throws Error.
std::string QueryAsJson(const std::string& query) {
    nlohmann::json fields = nlohmann::json::object();
    for (const auto& [name, value] : ParseQuery(query)) {
        if (!IsUtf8(name) || !IsUtf8(value)) throw Error("the query is not UTF-8");
        if (fields.contains(name)) throw Error(fmt::format("the query has '{}' twice", name));
        fields[name] = value;
    }
    return fields.dump();
}

}  // namespace

RouteTable::RouteTable(const Environment& env, JobQueue& gameQueue, Duration timeLimit)
    : env_(env), queue_(gameQueue), timeLimit_(timeLimit) {}

RouteTable::~RouteTable() = default;

void RouteTable::Add(const std::string& method, const std::string& name, ServeJson serve) {
    if (isSealed_) throw Error("a route must be added before the server starts");
    const auto isAllowed = [](char it) {
        return (it >= 'a' && it <= 'z') || (it >= '0' && it <= '9') || it == '-' || it == '_' || it == '/';
    };
    if (name.empty() || name.starts_with('/') || !std::ranges::all_of(name, isAllowed)) {
        throw Error(
            fmt::format("'{}' cannot name a route; give what follows {}, in lower-case letters, digits, '-', "
                        "'_' and '/'",
                        EscapeControls(name), kPrefix));
    }
    const std::string path = fmt::format("{}{}", kPrefix, name);
    if (!routesByPath_[path].emplace(method, std::move(serve)).second)
        throw Error(fmt::format("there is already a route {} {}", method, path));
}

void RouteTable::Answer(const HttpRequest& request, std::function<void(const HttpResponse&)> respond) const {
    const auto routes = routesByPath_.find(request.path);
    if (routes == routesByPath_.end()) return respond(AdminError(404, "there is no such route"));
    const auto route = routes->second.find(request.method == "HEAD" ? "GET" : request.method);
    if (route == routes->second.end())
        return respond(AdminError(405, fmt::format("use {}", routes->second.begin()->first)));

    const bool isPost = request.method == "POST";
    std::string json = request.body.empty() ? "{}" : request.body;
    try {
        if (isPost && !request.query.empty()) throw Error("a POST has its fields in the body, not in the query");
        if (!isPost) json = QueryAsJson(request.query);
    } catch (const Error& error) {
        return respond(AdminError(400, error.what()));
    }
    if (*unanswered_ >= kMaxUnanswered) {
        env_.counters["admin.game_routes.refused"].Add();
        return respond(AdminError(503, fmt::format("the game has yet to answer {} requests", kMaxUnanswered)));
    }
    if (isPost) env_.log.Info("admin: {} {}", request.path, request.body);

    ++*unanswered_;
    const auto answer = [&counters = env_.counters, unanswered = unanswered_,
                         send = std::move(respond)](const Result<std::string>& result) {
        --*unanswered;
        counters[result ? "admin.game_routes.served" : "admin.game_routes.failed"].Add();
        send(result ? HttpResponse{200, *result + "\n", "application/json"}
                    : AdminError(StatusOf(result.reason), result.error));
    };
    const std::shared_ptr<PendingReply> pending =
        PendingReply::Open(env_, fmt::format("admin: {} {}", route->first, request.path), queue_, timeLimit_, answer);
    const auto run = [pending, &serve = route->second, body = std::move(json)] {
        pending->Serve(PendingReply::Asker::Operator,
                       [&](PendingReply::Answer reply) { serve(body, std::move(reply)); });
    };
    if (!queue_.DoAsync(run)) pending->Finish(Failure("the game queue is too busy", Reason::Busy));
}

}  // namespace tickroom::detail
