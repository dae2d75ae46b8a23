#include "GameServer/Host/Detail/WebSite.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Lists.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

std::shared_ptr<const HttpResponse> Share(HttpResponse response) {
    return std::make_shared<const HttpResponse>(std::move(response));
}

}  // namespace

WebSite::WebSite(const std::filesystem::path& folder, std::string_view allowedOrigins, bool isOnLoopback,
                 std::function<bool(std::string_view origin)> isAlsoAllowed)
    : isOnLoopback_(isOnLoopback), isAlsoAllowed_(std::move(isAlsoAllowed)) {
    for (std::string origin : SplitList(allowedOrigins)) {
        if (origin.ends_with('/')) origin.pop_back();
        if (origin != "*" && origin.find("://") == std::string::npos)
            throw Error(fmt::format("the allowed origin '{}' needs a scheme, such as https://", origin));
        origins_.push_back(origin);
    }

    if (!std::filesystem::is_directory(folder)) return;
    std::size_t totalBytes = 0;
    for (const std::filesystem::directory_entry& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::u8string relative = entry.path().lexically_relative(folder).generic_u8string();
        const std::string path = std::string("/").append(relative.begin(), relative.end());
        if (entry.is_symlink() || !entry.is_regular_file() || path.find("/.") != std::string::npos) continue;
        std::string body = ReadWholeFile(PathToUtf8(entry.path()), kMaxBytes - totalBytes);
        totalBytes += body.size();
        files_[path] = Share({200, std::move(body), ContentTypeOf(path), {{"Cache-Control", "no-cache"}}});
    }
}

std::shared_ptr<const HttpResponse> WebSite::Answer(const HttpRequest& request) const {
    if (request.asksForWebSocket) {
        if (IsAllowed(request)) return nullptr;
        // A browser shows the page nothing of this answer, so the log is where its maker will look.
        return Share({.status = 403,
                      .body = "that origin may not connect; see the setting allowed_origins\n",
                      .refusal = fmt::format("the origin {} is not among allowed_origins",
                                             FitUtf8(request.Header("origin"), 256))});
    }
    if (request.method != "GET" && request.method != "HEAD") return Share({405, "use GET\n"});
    const auto found = files_.find(request.path.ends_with('/') ? request.path + "index.html" : request.path);
    if (found != files_.end()) return found->second;
    if (request.path == "/healthz") return Share({.body = "ok\n", .headers = {{"Cache-Control", "no-store"}}});
    return Share({404, fmt::format("{}\n", HasPage() ? "there is no such file" : kHowToGetThePage)});
}

// Only browsers send an origin. On loopback, a name that is not loopback's has been pointed here by someone else,
// unless a trusted proxy has passed it on: a page cannot add the headers that say so.
bool WebSite::IsAllowed(const HttpRequest& request) const {
    const std::string_view origin = request.Header("origin");
    const std::string_view host = request.Header("host");
    if (origin.empty() || (isAlsoAllowed_ && isAlsoAllowed_(origin)) ||
        std::ranges::any_of(origins_, [&](const std::string& it) { return it == origin || it == "*"; }))
        return true;
    return origin.ends_with(fmt::format("://{}", host)) &&
           (!isOnLoopback_ || request.isForwarded || IsLoopbackHost(host));
}

}  // namespace tickroom::detail
