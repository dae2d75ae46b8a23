#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Scene/Resources/Properties.h"

namespace tickroom::detail {

// A JSON value that knows its place in its file. Reading it as what it is not throws an Error that begins with the
// place.
class Json {
public:
    static Json Parse(std::string_view text, std::string fileName);
    // For a document that was converted from another format. Its strings must be UTF-8.
    static Json Of(nlohmann::json document, std::string fileName);

    const std::string& Place() const { return place_; }
    // The same value, once a better name for it is known than its index.
    Json Named(std::string place) const { return {document_, *value_, std::move(place)}; }
    [[noreturn]] void Fail(std::string_view problem) const;

    bool IsObject() const;
    bool IsArray() const;
    bool IsString() const;

    bool Has(std::string_view key) const;
    Json operator[](std::string_view key) const;
    std::vector<std::pair<std::string, Json>> Members() const;
    std::vector<Json> Items() const;
    void RefuseKeysExcept(std::initializer_list<std::string_view> known) const;

    bool Bool() const;
    std::int64_t Integer(std::int64_t least, std::int64_t most) const;
    double Number() const;
    double Number(double least, double most) const;
    std::string String() const;
    Properties::Value Scalar() const;
    // Tile layers are too long to give each item a place.
    std::vector<std::uint32_t> UnsignedItems() const;

    bool BoolOr(std::string_view key, bool fallback) const { return Has(key) ? (*this)[key].Bool() : fallback; }
    std::string StringOr(std::string_view key, std::string_view fallback = "") const {
        return Has(key) ? (*this)[key].String() : std::string(fallback);
    }
    std::vector<Json> ItemsOrNone(std::string_view key) const {
        return Has(key) ? (*this)[key].Items() : std::vector<Json>();
    }

private:
    Json(std::shared_ptr<const nlohmann::json> document, const nlohmann::json& value, std::string place)
        : document_(std::move(document)), value_(&value), place_(std::move(place)) {}

    Json Item(std::size_t index) const;
    [[noreturn]] void FailExpecting(std::string_view wanted) const;

    std::shared_ptr<const nlohmann::json> document_;
    const nlohmann::json* value_;
    std::string place_;
};

// For names from a file, which may be of any length and are copied into the place of everything below them.
std::string Quoted(std::string_view name);

// For our own formats. Call it first: a newer file's unknown keys are not the cause.
void RequireVersion(const Json& file, std::int64_t newest);

}  // namespace tickroom::detail
