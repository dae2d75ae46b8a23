#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Admin/AdminRoutes.h"
#include "GameServer/Console/ConsoleJson.h"
#include "Protocol/Result.h"

namespace tickroom::detail {

// The parameters of a query, by name.
struct ConsoleQuery {
    // Empty if it is missing.
    std::string Text(const std::string& name) const;
    // Nothing if it is missing or empty. Throws Failure unless it is a whole number.
    std::optional<std::uint64_t> Number(const std::string& name) const;

    std::map<std::string, std::string> values;
};

// One request of the console's page, which passes from queue to queue until someone answers it. If nobody does, as
// when its room has failed, the last copy to be destroyed sends an error.
class ConsoleRequest {
public:
    ConsoleRequest(const HttpRequest& request, Respond respond);
    ~ConsoleRequest();

    ConsoleRequest(const ConsoleRequest&) = delete;
    ConsoleRequest& operator=(const ConsoleRequest&) = delete;

    // Whether it has that method and path. A "*" matches any one part of the path, which Argument then gives.
    bool Matches(std::string_view method, std::string_view pattern);
    const std::string& Argument(std::size_t index) const { return arguments_.at(index); }
    // These two throw for a query or a body that is not well formed.
    ConsoleQuery Query() const;
    ConsoleJson Body() const;

    // Only the first answer counts.
    void Answer(const HttpResponse& response);
    void Answer(const ConsoleJson& json) { Answer(HttpResponse{200, JsonText(json), "application/json"}); }
    // Runs the function, and answers with whatever it throws.
    void Try(const std::function<void()>& function);

private:
    const HttpRequest request_;
    Respond respond_;
    std::vector<std::string> arguments_;
};

using SharedRequest = std::shared_ptr<ConsoleRequest>;

// The exception that is being handled, as an answer.
HttpResponse CurrentExceptionAsResponse();

}  // namespace tickroom::detail
