#include "GameServer/Scene/Resources/TiledProperties.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/MapRoles.h"

namespace tickroom::detail {
namespace {

// Without case, ASCII spaces and punctuation, and with the full-width letters of East Asian keyboards as plain ones.
std::string Folded(std::string_view name) {
    std::string folded;
    for (std::size_t index = 0; index < name.size(); ++index) {
        int code = static_cast<unsigned char>(name[index]);
        if (code == 0xEF && index + 2 < name.size()) {
            const int point = 0xF000 | (name[index + 1] & 0x3F) << 6 | (name[index + 2] & 0x3F);
            if (point >= 0xFF01 && point <= 0xFF5E) {
                code = point - 0xFF01 + '!';
                index += 2;
            }
        }
        if (code >= 'A' && code <= 'Z') code += 'a' - 'A';
        if ((code >= 'a' && code <= 'z') || (code >= '0' && code <= '9') || code >= 0x80)
            folded += static_cast<char>(code);
    }
    return folded;
}

void SetOnce(Properties& properties, const std::string& name, Properties::Value value, const Json& source) {
    if (properties.Has(name)) source.Fail("the property appears twice; remove one");
    properties.Set(name, std::move(value));
}

Properties::Value ReadValue(const Json& value, const std::string& type) {
    using Range = std::numeric_limits<std::int64_t>;
    if (type == "bool") return value.Bool();
    if (type == "int" || type == "object") return value.Integer(Range::min(), Range::max());
    if (type == "float") return value.Number();
    if (type == "string" || type == "color" || type == "file") return value.String();
    value.Fail(
        fmt::format("the type {} is not supported; use bool, int, float, string, color, file, object, list or a class",
                    Quoted(type)));
}

// The type is empty where Tiled saves none, as for the members of a class.
void SetProperty(Properties& properties, const std::string& name, const std::string& type, const Json& value) {
    const bool isClass = type == "class" || (type.empty() && value.IsObject());
    const bool isList = type == "list" || (type.empty() && value.IsArray());
    // Every member or item repeats the name.
    if ((isClass || isList) && name.size() > kMaxClassPropertyNameBytes)
        value.Fail(fmt::format("the name is over the limit of {} bytes", kMaxClassPropertyNameBytes));
    if (isClass) {
        for (const auto& [key, member] : value.Members())
            SetProperty(properties, fmt::format("{}.{}", name, key), "", member);
    } else if (isList) {
        std::size_t index = 0;
        for (const Json& item : value.Items())
            SetProperty(properties, fmt::format("{}.{}", name, index++), item.StringOr("type", "string"),
                        item["value"]);
    } else {
        SetOnce(properties, name, type.empty() ? value.Scalar() : ReadValue(value, type), value);
    }
}

}  // namespace

Properties ReadTiledProperties(const Json& owner) {
    Properties properties(owner.Place());
    if (owner.Has("properties")) AddTiledProperties(properties, owner["properties"]);
    return properties;
}

void AddTiledProperties(Properties& properties, const Json& list) {
    const auto add = [&](const std::string& name, const std::string& type, const Json& unnamed) {
        const Json value = unnamed.Named(fmt::format("{}: property {}", properties.Owner(), Quoted(name)));
        // A slip in this one name would take a wall away without a word.
        if (name != kCollides && Folded(name) == kCollides) value.Fail(fmt::format("spell it exactly '{}'", kCollides));
        SetProperty(properties, name, type, value);
    };
    if (list.IsObject()) {
        for (const auto& [name, value] : list.Members()) add(name, "", value);
    } else {
        for (const Json& item : list.Items())
            add(item["name"].String(), item.StringOr("type", "string"), item["value"]);
    }
}

// Tiled 1.9 renamed the key, and 1.10 named it back.
std::string ReadTiledClass(const Json& owner) {
    const std::string name = owner.StringOr("class");
    return name.empty() ? owner.StringOr("type") : name;
}

std::size_t BytesOf(const Properties& properties) {
    // Not sizeof, so that a map that loads on one system loads on all.
    constexpr std::size_t kBytesPerValue = 100;
    std::size_t bytes = properties.Owner().size();
    for (const auto& [name, value] : properties.All()) {
        const auto* text = std::get_if<std::string>(&value);
        bytes += kBytesPerValue + name.size() + (text ? text->size() : 0);
    }
    return bytes;
}

void Inherit(Properties& heir, const Properties& from) {
    for (const auto& [name, value] : from.All()) {
        if (!heir.Has(name)) heir.Set(name, value);
    }
}

}  // namespace tickroom::detail
