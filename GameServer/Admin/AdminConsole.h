#pragma once

#include <optional>
#include <string_view>

#include "GameServer/Admin/AdminRoutes.h"

namespace tickroom::detail {

// The console, as the admin port sees it. Both functions are called on the port's I/O thread.
class AdminConsole {
public:
    static constexpr std::string_view kDataPrefix = "/console/api/";

    // One of the page's own files, which tell nothing of the server and so need no token. Nothing for another path.
    virtual std::optional<HttpResponse> FindFile(const HttpRequest& request) const = 0;
    // For a path that begins with kDataPrefix, from someone who has shown the token.
    virtual void Answer(const HttpRequest& request, Respond respond) = 0;

protected:
    ~AdminConsole() = default;
};

}  // namespace tickroom::detail
