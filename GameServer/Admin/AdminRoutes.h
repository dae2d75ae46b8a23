#pragma once

#include <functional>
#include <string_view>

#include "ServerCore/Net/Http.h"

#include "GameServer/Admin/AdminView.h"
#include "Protocol/Messages.h"

namespace tickroom::detail {

// Any thread, once.
using Respond = std::function<void(const HttpResponse&)>;

// Answers a request that has been let in, now or later. docs/operations.md lists the routes.
void RouteAdminRequest(const AdminView& view, const HttpRequest& request, const Respond& respond);

unsigned StatusOf(Reason reason);
HttpResponse AdminError(unsigned status, std::string_view text);

}  // namespace tickroom::detail
