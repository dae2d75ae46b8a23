#include "ServerCore/Net/Http.h"

#include <algorithm>
#include <boost/asio/buffer.hpp>
#include <boost/beast/http/error.hpp>
#include <boost/beast/http/field.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <cctype>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/NetAddress.h"
#include "ServerCore/Net/Url.h"

namespace tickroom {
namespace {

namespace http = boost::beast::http;

std::string DecodePath(std::string_view target) {
    return DecodePercent(target.substr(0, target.find('?')));
}

}  // namespace

std::string ContentTypeOf(std::string_view name) {
    static constexpr std::pair<std::string_view, std::string_view> kContentTypes[] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".json", "application/json"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".svg", "image/svg+xml"},
        {".wasm", "application/wasm"},
        {".ogg", "audio/ogg"},
        {".mp3", "audio/mpeg"},
        {".wav", "audio/wav"}};
    const auto* found =
        std::ranges::find_if(kContentTypes, [&](const auto& type) { return name.ends_with(type.first); });
    return std::string(found == std::end(kContentTypes) ? "application/octet-stream" : found->second);
}

bool IsLoopbackHost(std::string_view host) {
    if (!host.ends_with(']')) host = host.substr(0, host.rfind(':'));
    const std::optional<NetAddress> address = NetAddress::Parse(std::string(host));
    return host == "localhost" || (address && address->IsLoopback());
}

std::string_view HttpRequest::Header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
}

std::string HttpResponse::ToText(bool withBody) const {
    http::response_header<> head;
    head.result(status);
    if (head.result() != http::status::switching_protocols) {
        head.set(http::field::content_type, contentType);
        head.set(http::field::content_length, std::to_string(body.size()));
        head.set(http::field::connection, "close");
        head.set("X-Content-Type-Options", "nosniff");
    }
    for (const auto& [name, value] : headers) head.set(name, value);
    std::ostringstream text;
    text << head;
    if (withBody) text << body;
    return std::move(text).str();
}

struct HttpRequestParser::Parser : http::request_parser<http::string_body> {};

HttpRequestParser::HttpRequestParser() : parser_(std::make_unique<Parser>()) {
    parser_->header_limit(kMaxHeaderBytes);
    parser_->body_limit(kMaxBodyBytes);
}

HttpRequestParser::~HttpRequestParser() = default;

std::optional<HttpRequest> HttpRequestParser::Feed(ConstBytes bytes) {
    Append(unread_, bytes);
    while (!parser_->is_done()) {
        if (unread_.empty()) return std::nullopt;
        boost::system::error_code error;
        const std::size_t used = parser_->put(boost::asio::buffer(unread_.data(), unread_.size()), error);
        unread_.erase(unread_.begin(), unread_.begin() + static_cast<std::ptrdiff_t>(used));
        if (error == http::error::need_more && unread_.size() <= kMaxHeaderBytes) return std::nullopt;
        if (error) throw Error(std::string("a bad HTTP request: ").append(error.message()));
    }
    const http::request<http::string_body>& message = parser_->get();
    HttpRequest request{std::string(message.method_string()),
                        DecodePath(std::string(message.target())),
                        {},
                        message.body(),
                        boost::beast::websocket::is_upgrade(message)};
    const std::string target(message.target());
    if (const std::size_t mark = target.find('?'); mark != std::string::npos) request.query = target.substr(mark + 1);
    for (const auto& field : message) {
        std::string name(field.name_string());
        std::ranges::transform(name, name.begin(),
                               [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
        std::string& value = request.headers[name];
        value.append(value.empty() ? "" : ", ").append(field.value().data(), field.value().size());
    }
    return request;
}

}  // namespace tickroom
