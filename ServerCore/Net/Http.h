#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ServerCore/Base/Bytes.h"

// HTTP/1.1 through Boost.Beast, apart from any socket. A connection carries one request.

namespace tickroom {

struct HttpRequest {
    std::string method;
    // Decoded, and without the query.
    std::string path;
    // By name in lower case. The values of a header that comes more than once are joined with commas.
    std::map<std::string, std::string, std::less<>> headers;
    std::string body;
    bool asksForWebSocket = false;
    // A trusted proxy has said whose request it is.
    bool isForwarded = false;
    // What follows the question mark, as it was sent.
    std::string query{};

    std::string_view Header(std::string_view name) const;
};

struct HttpResponse {
    unsigned status = 200;
    std::string body;
    std::string contentType = "text/plain; charset=utf-8";
    std::map<std::string, std::string> headers;
    // Unless empty, the close is logged as a refusal with this cause.
    std::string refusal;

    // For HEAD, leave the body out.
    std::string ToText(bool withBody = true) const;
};

class HttpRequestParser {
public:
    static constexpr std::uint32_t kMaxHeaderBytes = 32 * 1024;
    static constexpr std::uint32_t kMaxBodyBytes = 64 * 1024;

    HttpRequestParser();
    ~HttpRequestParser();

    // Takes all of the bytes, and gives the request once it is whole. Throws Error for a bad one.
    std::optional<HttpRequest> Feed(ConstBytes bytes);
    // What came behind the request.
    ConstBytes Rest() const { return unread_; }

private:
    struct Parser;

    std::unique_ptr<Parser> parser_;
    ByteList unread_;
};

// By the ending of a file's name.
std::string ContentTypeOf(std::string_view name);

// For the value of a Host header, which may have a port.
bool IsLoopbackHost(std::string_view host);

}  // namespace tickroom
