#include "GameServer/Scene/Resources/Json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Scene/Resources/Limits.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

constexpr std::int64_t kMaxInteger = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kMaxUnsigned = std::numeric_limits<std::uint32_t>::max();

std::string Shortened(std::string_view text, std::size_t maxBytes) {
    if (text.size() <= maxBytes) return EscapeControls(text);
    while (maxBytes > 0 && (text[maxBytes] & 0xC0) == 0x80) --maxBytes;
    return EscapeControls(text.substr(0, maxBytes)) + "...";
}

// A pass before the real one, as the library has no limit on depth and lets the last of two equal keys win.
class SyntaxCheck final : public nlohmann::json::json_sax_t {
public:
    SyntaxCheck(std::string_view text, std::string_view fileName) : text_(text), fileName_(fileName) {}

    void Run() {
        const std::size_t start = text_.find_first_not_of(" \t\r\n");
        if (start == std::string_view::npos) Fail("the file is empty");
        if (text_[start] == '<') Fail("this is XML, and it must be JSON");
        // The library would take a zero for the end of the file.
        if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos) {
            FailAt(zero, "there is a zero byte; save the file as JSON in UTF-8");
        }
        nlohmann::json::sax_parse(text_, this);
    }

    bool null() override { return true; }
    bool boolean(bool) override { return true; }
    bool number_integer(number_integer_t) override { return true; }
    bool number_unsigned(number_unsigned_t) override { return true; }
    bool number_float(number_float_t, const string_t&) override { return true; }
    bool string(string_t&) override { return true; }
    bool binary(binary_t&) override { return true; }
    bool start_object(std::size_t) override { return Open(); }
    bool start_array(std::size_t) override { return Open(); }
    bool end_object() override { return Close(); }
    bool end_array() override { return Close(); }

    bool key(string_t& name) override {
        if (!open_.back().keys.insert(name).second) {
            std::string within;
            for (std::size_t depth = 0; depth + 1 < open_.size(); ++depth) {
                if (!open_[depth].keys.empty()) within += Quoted(open_[depth].lastKey) + ": ";
            }
            Fail(fmt::format("{}the key {} appears twice; remove one", within, Quoted(name)));
        }
        open_.back().lastKey = name;
        return true;
    }

    bool parse_error(std::size_t position, const std::string&, const nlohmann::json::exception& error) override {
        std::string_view cause = error.what();
        if (cause.find("UTF-8") != std::string_view::npos) FailAt(position, "the text is not UTF-8; save it as UTF-8");
        // What comes before these is the library's error code and its own count of lines.
        for (const std::string_view end : {"] ", " - "}) {
            if (const auto at = cause.find(end); at != std::string_view::npos) cause.remove_prefix(at + end.size());
        }
        FailAt(position - 1, "not valid JSON: " + Shortened(cause, 160));
    }

private:
    struct Container {
        std::set<std::string> keys;
        std::string lastKey;
    };

    bool Open() {
        if (open_.size() == kMaxJsonDepth) Fail(fmt::format("nested deeper than the limit of {}", kMaxJsonDepth));
        open_.emplace_back();
        return true;
    }
    bool Close() {
        open_.pop_back();
        return true;
    }
    [[noreturn]] void Fail(std::string_view problem) const {
        throw Error(EscapeControls(fmt::format("{}: {}", fileName_, problem)));
    }
    [[noreturn]] void FailAt(std::size_t offset, std::string_view problem) const {
        Fail(fmt::format("line {}: {}", std::ranges::count(text_.substr(0, offset), '\n') + 1, problem));
    }

    std::string_view text_;
    std::string_view fileName_;
    std::vector<Container> open_;
};

// Some programs write 3 as 3.0. Past 2^53, a double may have lost digits.
bool IsWhole(const nlohmann::json& value) {
    if (value.is_number_unsigned()) return std::in_range<std::int64_t>(value.get<std::uint64_t>());
    if (!value.is_number_float()) return value.is_number_integer();
    const double number = value.get<double>();
    return std::abs(number) <= 0x1p53 && number == std::floor(number);
}

bool IsWholeWithin(const nlohmann::json& value, std::int64_t least, std::int64_t most) {
    return IsWhole(value) && value.get<std::int64_t>() >= least && value.get<std::int64_t>() <= most;
}

}  // namespace

Json Json::Parse(std::string_view text, std::string fileName) {
    SyntaxCheck(text, fileName).Run();
    return Of(nlohmann::json::parse(text), std::move(fileName));
}

Json Json::Of(nlohmann::json document, std::string fileName) {
    const auto shared = std::make_shared<const nlohmann::json>(std::move(document));
    return {shared, *shared, std::move(fileName)};
}

void Json::Fail(std::string_view problem) const {
    throw Error(EscapeControls(fmt::format("{}: {}", place_, problem)));
}

void Json::FailExpecting(std::string_view wanted) const {
    const std::string found =
        value_->is_structured() ? fmt::format("an {}", value_->type_name()) : Shortened(value_->dump(), 60);
    Fail(fmt::format("expected {}, but found {}", wanted, found));
}

bool Json::IsObject() const {
    return value_->is_object();
}

bool Json::IsArray() const {
    return value_->is_array();
}

bool Json::IsString() const {
    return value_->is_string();
}

bool Json::Has(std::string_view key) const {
    if (!IsObject()) FailExpecting("an object");
    return value_->contains(std::string(key));
}

Json Json::operator[](std::string_view key) const {
    if (!Has(key)) Fail(fmt::format("'{}' is missing", key));
    return {document_, value_->at(std::string(key)), fmt::format("{}: {}", place_, key)};
}

std::vector<std::pair<std::string, Json>> Json::Members() const {
    if (!IsObject()) FailExpecting("an object");
    std::vector<std::pair<std::string, Json>> members;
    for (const auto& [key, value] : value_->get_ref<const nlohmann::json::object_t&>()) {
        members.emplace_back(key, Json(document_, value, fmt::format("{}: {}", place_, Quoted(key))));
    }
    return members;
}

Json Json::Item(std::size_t index) const {
    return {document_, (*value_)[index], fmt::format("{}[{}]", place_, index)};
}

std::vector<Json> Json::Items() const {
    if (!value_->is_array()) FailExpecting("an array");
    if (value_->size() > kMaxMapObjects) Fail(fmt::format("over the limit of {} items", kMaxMapObjects));
    std::vector<Json> items;
    items.reserve(value_->size());
    for (std::size_t index = 0; index < value_->size(); ++index) items.push_back(Item(index));
    return items;
}

std::vector<std::uint32_t> Json::UnsignedItems() const {
    if (!value_->is_array()) FailExpecting("an array");
    std::vector<std::uint32_t> items;
    items.reserve(value_->size());
    for (const nlohmann::json& item : *value_) {
        if (!IsWholeWithin(item, 0, kMaxUnsigned)) {
            Item(items.size()).FailExpecting(fmt::format("a whole number from 0 to {}", kMaxUnsigned));
        }
        items.push_back(item.get<std::uint32_t>());
    }
    return items;
}

void Json::RefuseKeysExcept(std::initializer_list<std::string_view> known) const {
    for (const auto& member : Members()) {
        if (std::ranges::find(known, member.first) == known.end()) {
            Fail(fmt::format("unknown key {}; the keys are {}", Quoted(member.first),
                             fmt::join(known.begin(), known.end(), ", ")));
        }
    }
}

bool Json::Bool() const {
    if (!value_->is_boolean()) FailExpecting("true or false");
    return value_->get<bool>();
}

std::int64_t Json::Integer(std::int64_t least, std::int64_t most) const {
    if (!IsWholeWithin(*value_, least, most)) FailExpecting(fmt::format("a whole number from {} to {}", least, most));
    return value_->get<std::int64_t>();
}

// The parser has already refused what is not finite.
double Json::Number() const {
    if (!value_->is_number()) FailExpecting("a number");
    return value_->get<double>();
}

double Json::Number(double least, double most) const {
    const double number = Number();
    if (number < least || number > most) FailExpecting(fmt::format("a number from {} to {}", least, most));
    return number;
}

std::string Json::String() const {
    if (!IsString()) FailExpecting("a string");
    return value_->get<std::string>();
}

Properties::Value Json::Scalar() const {
    if (value_->is_boolean()) return Bool();
    if (value_->is_number_integer()) return Integer(-kMaxInteger - 1, kMaxInteger);
    if (value_->is_number()) return Number();
    if (!IsString()) FailExpecting("a number, a string, true or false");
    return String();
}

std::string Quoted(std::string_view name) {
    return fmt::format("'{}'", Shortened(name, 80));
}

void RequireVersion(const Json& file, std::int64_t newest) {
    const std::int64_t version = file["version"].Integer(1, std::numeric_limits<int>::max());
    if (version > newest) {
        file.Fail(fmt::format("version {} is newer than this server, which reads up to version {}", version, newest));
    }
}

}  // namespace tickroom::detail
