#include "GameServer/Console/ConsoleRequest.h"

#include <fmt/format.h>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "GameServer/Admin/AdminConsole.h"
#include "ServerCore/Base/Lists.h"
#include "ServerCore/Net/Url.h"

namespace tickroom::detail {
namespace {

constexpr int kDeepestBody = 64;

}  // namespace

std::string ConsoleQuery::Text(const std::string& name) const {
    const auto found = values.find(name);
    return found == values.end() ? std::string() : found->second;
}

std::optional<std::uint64_t> ConsoleQuery::Number(const std::string& name) const {
    const std::string text = Text(name);
    if (text.empty()) return std::nullopt;
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size())
        throw Failure(fmt::format("'{}' must be a whole number", name), Reason::BadRequest);
    return number;
}

ConsoleRequest::ConsoleRequest(const HttpRequest& request, Respond respond)
    : request_(request), respond_(std::move(respond)) {}

ConsoleRequest::~ConsoleRequest() {
    if (respond_) Answer(AdminError(503, "the room or the server is too busy to answer, or is stopping"));
}

bool ConsoleRequest::Matches(std::string_view method, std::string_view pattern) {
    const std::vector<std::string> wanted = SplitList(pattern, "/");
    const std::vector<std::string> given = SplitList(request_.path.substr(AdminConsole::kDataPrefix.size()), "/");
    if (method != request_.method || wanted.size() != given.size()) return false;
    arguments_.clear();
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        if (wanted[index] == "*") {
            arguments_.push_back(given[index]);
        } else if (wanted[index] != given[index]) {
            return false;
        }
    }
    return true;
}

ConsoleQuery ConsoleRequest::Query() const {
    try {
        const std::vector<std::pair<std::string, std::string>> pairs = ParseQuery(request_.query);
        return {{pairs.begin(), pairs.end()}};
    } catch (const Error& error) {
        throw Failure(error.what(), Reason::BadRequest);
    }
}

// Deep nesting would exhaust the stack when the value is copied.
ConsoleJson ConsoleRequest::Body() const {
    const auto limitDepth = [](int depth, ConsoleJson::parse_event_t, const ConsoleJson&) {
        if (depth > kDeepestBody) throw Failure("the body is nested too deeply", Reason::BadRequest);
        return true;
    };
    return request_.body.empty() ? ConsoleJson::object() : ConsoleJson::parse(request_.body, limitDepth);
}

void ConsoleRequest::Answer(const HttpResponse& response) {
    if (!respond_) return;
    const Respond respond = std::exchange(respond_, nullptr);
    respond(response);
}

void ConsoleRequest::Try(const std::function<void()>& function) {
    try {
        function();
    } catch (...) {
        Answer(CurrentExceptionAsResponse());
    }
}

HttpResponse CurrentExceptionAsResponse() {
    try {
        throw;
    } catch (const Failure& failure) {
        return AdminError(StatusOf(failure.reason), failure.what());
    } catch (const ConsoleJson::exception& error) {
        return AdminError(400, error.what());
    } catch (...) {
        return AdminError(500, CurrentExceptionText());
    }
}

}  // namespace tickroom::detail
