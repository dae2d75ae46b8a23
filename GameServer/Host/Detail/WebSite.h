#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ServerCore/Net/WebSocket.h"

namespace tickroom::detail {

// What the HTTP port answers. The page's files are read at the start, and a request only looks a name up among them, so
// no path reaches the disk. Any thread.
class WebSite {
public:
    static constexpr std::size_t kMaxBytes = std::size_t{256} * 1024 * 1024;

    // The origins have commas between them. Throws Error for a page that cannot be read or is too large.
    WebSite(const std::filesystem::path& folder, std::string_view allowedOrigins, bool isOnLoopback,
            std::function<bool(std::string_view origin)> isAlsoAllowed = {});

    bool HasPage() const { return files_.contains("/index.html"); }
    // Null for a WebSocket that may open.
    std::shared_ptr<const HttpResponse> Answer(const HttpRequest& request) const;

    // Every game's server says this, so it names no command of Tickroom's checkout.
    static constexpr std::string_view kHowToGetThePage =
        "there is no web page, since web_dir has no index.html (the sample's and the starter's pages need Tickroom's "
        "web client, which is built only where Node.js 18 or later is installed)";

private:
    bool IsAllowed(const HttpRequest& request) const;

    std::map<std::string, std::shared_ptr<const HttpResponse>> files_;
    std::vector<std::string> origins_;
    bool isOnLoopback_;
    std::function<bool(std::string_view)> isAlsoAllowed_;
};

}  // namespace tickroom::detail
