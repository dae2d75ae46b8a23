#include "GameServer/Scene/Resources/TiledXml.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/ResourceFolder.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

using Value = nlohmann::json;

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::array<std::string_view, 14> kNumberAttributes{
    "x",        "y",         "width", "height", "tilewidth", "tileheight", "hexsidelength",
    "firstgid", "tilecount", "id",    "gid",    "rotation",  "offsetx",    "offsety"};

// Calls the function with each run of characters between separators.
template <typename Function>
void ForEachWord(std::string_view text, std::string_view separators, const Function& function) {
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        function(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
}

// A value that is not what its attribute needs stays a string, and the reader of JSON then names its place.
class XmlConverter {
public:
    XmlConverter(std::string_view text, std::string_view fileName) : text_(text), fileName_(fileName) {}

    Value Convert() const {
        if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos)
            FailAt(static_cast<std::ptrdiff_t>(zero), "there is a zero byte; save the file in UTF-8");
        pugi::xml_document document;
        if (const pugi::xml_parse_result result = document.load_buffer(text_.data(), text_.size()); !result)
            FailAt(result.offset, fmt::format("not valid XML: {}", result.description()));
        const pugi::xml_node root = document.document_element();
        for (pugi::xml_node next = root.next_sibling(); next; next = next.next_sibling()) {
            if (next.type() == pugi::node_element) Fail(next, "not valid XML: it goes on after its root element");
        }
        Value file = Element(root, 0);
        file["type"] = Text(root, root.name());
        if (file["type"] == "map") file.emplace("layers", Value::array());
        return file;
    }

private:
    Value Element(const pugi::xml_node& node, std::size_t depth) const {
        RequireDepth(node, depth);
        Value element = Value::object();
        for (const pugi::xml_attribute& attribute : node.attributes()) {
            const std::string name = Text(node, attribute.name());
            const std::string text = Text(node, attribute.value());
            if (element.contains(name)) Fail(node, fmt::format("the attribute {} appears twice", Quoted(name)));
            const bool isNumber = std::ranges::find(kNumberAttributes, name) != kNumberAttributes.end();
            element[name] = isNumber ? Number(text) : name == "infinite" ? Flag(text) : Value(text);
        }
        // Attributes and children share the keys of JSON, and these are the children's.
        for (const char* key : {"layers", "tilesets", "tiles", "objects", "properties", "chunks"}) element.erase(key);
        for (const pugi::xml_node& child : node.children()) AddChild(element, node.name(), child, depth + 1);
        return element;
    }

    void AddChild(Value& parent, std::string_view parentName, const pugi::xml_node& child, std::size_t depth) const {
        const std::string name = child.name();
        const bool isOnlyOne = parentName == "template" || (parentName == "tile" && name == "objectgroup");
        if (name == "properties") {
            for (const pugi::xml_node& property : child.children("property"))
                parent["properties"].push_back(Property(property, depth));
        } else if (name == "tileoffset" || name == "grid" || name == "text" || name == "animation" ||
                   (isOnlyOne && (name == "tileset" || name == "object" || name == "objectgroup"))) {
            parent[name] = Element(child, depth);
        } else if (name == "tileset" || name == "tile" || name == "object") {
            parent[name + "s"].push_back(Element(child, depth));
        } else if (name == "layer" || name == "objectgroup" || name == "imagelayer" || name == "group") {
            Value layer = Element(child, depth);
            layer["type"] = name == "layer" ? "tilelayer" : name;
            if (name == "objectgroup") layer.emplace("objects", Value::array());
            parent["layers"].push_back(std::move(layer));
        } else if (name == "ellipse" || name == "capsule" || name == "point") {
            parent[name] = true;
        } else if (name == "polygon" || name == "polyline") {
            parent[name] = Points(Text(child, child.attribute("points").value()));
        } else if (name == "image") {
            for (const std::string side : {"width", "height"}) {
                if (const pugi::xml_attribute size = child.attribute(side.c_str()))
                    parent["image" + side] = Number(Text(child, size.value()));
            }
        } else if (name == "data") {
            AddCells(parent, child, depth);
        }
    }

    void AddCells(Value& layer, const pugi::xml_node& data, std::size_t depth) const {
        const std::string encoding = Text(data, data.attribute("encoding").value());
        layer["encoding"] = encoding.empty() ? "csv" : encoding;
        layer["compression"] = Text(data, data.attribute("compression").value());
        for (const pugi::xml_node& chunk : data.children("chunk")) {
            Value converted = Element(chunk, depth);
            converted["data"] = Cells(chunk, encoding);
            layer["chunks"].push_back(std::move(converted));
        }
        if (layer.contains("chunks")) return;
        // An empty layer of an infinite map has neither chunks nor cells.
        const bool isInfinite = data.root().first_element_by_path("map").attribute("infinite").as_bool();
        if (isInfinite && !data.first_child()) {
            layer["chunks"] = Value::array();
        } else {
            layer["data"] = Cells(data, encoding);
        }
    }

    Value Cells(const pugi::xml_node& node, std::string_view encoding) const {
        std::string text = Text(node, node.text().get());
        if (!encoding.empty() && encoding != "csv") return text;
        Value cells = Value::array();
        const auto add = [&cells](std::string_view word) {
            std::uint32_t gid = 0;
            const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), gid);
            cells.push_back(error == std::errc() && end == word.data() + word.size() ? Value(gid) : Value(word));
        };
        ForEachWord(text, ", \t\r\n", add);
        for (const pugi::xml_node& tile : node.children("tile")) add(Text(tile, tile.attribute("gid").as_string("0")));
        return cells;
    }

    static Value Points(std::string_view text) {
        Value points = Value::array();
        ForEachWord(text, kSpaces, [&](std::string_view pair) {
            const std::size_t comma = std::min(pair.find(','), pair.size());
            points.push_back(
                {{"x", Number(pair.substr(0, comma))}, {"y", Number(pair.substr(std::min(comma + 1, pair.size())))}});
        });
        return points;
    }

    // A property, or an item of a list.
    Value Property(const pugi::xml_node& node, std::size_t depth) const {
        RequireDepth(node, depth);
        const std::string type = Text(node, node.attribute("type").as_string("string"));
        const std::string text = Text(node, node.attribute("value").as_string(node.text().get()));
        Value value = text;
        if (type == "bool") {
            value = text.empty() ? Value(false) : Flag(text);
        } else if (type == "int" || type == "object" || type == "float") {
            value = text.empty() ? Value(0) : Number(text);
        } else if (type == "class") {
            value = Value::object();
            for (const pugi::xml_node& member : node.child("properties").children("property"))
                value[Text(member, member.attribute("name").value())] = std::move(Property(member, depth + 1)["value"]);
        } else if (type == "list") {
            value = Value::array();
            for (const pugi::xml_node& item : node.children("item")) value.push_back(Property(item, depth + 1));
        }
        return {{"name", Text(node, node.attribute("name").value())}, {"type", type}, {"value", std::move(value)}};
    }

    static Value Number(std::string_view text) {
        // The first test keeps a deeply nested array away from the parser.
        Value number =
            text.find_first_of("[{") == std::string_view::npos ? Value::parse(text, nullptr, false) : Value();
        return number.is_number() ? number : Value(text);
    }

    static Value Flag(std::string_view text) {
        if (text == "true" || text == "1") return true;
        if (text == "false" || text == "0") return false;
        return text;
    }

    std::string Text(const pugi::xml_node& place, std::string_view text) const {
        if (!IsUtf8(text)) Fail(place, "the text is not UTF-8; save it as UTF-8");
        return std::string(text);
    }

    void RequireDepth(const pugi::xml_node& node, std::size_t depth) const {
        if (depth > kMaxJsonDepth / 2) Fail(node, fmt::format("nested deeper than the limit of {}", kMaxJsonDepth / 2));
    }

    [[noreturn]] void Fail(const pugi::xml_node& node, std::string_view problem) const {
        FailAt(node.offset_debug(), problem);
    }

    [[noreturn]] void FailAt(std::ptrdiff_t offset, std::string_view problem) const {
        const std::string_view before = text_.substr(0, static_cast<std::size_t>(std::max<std::ptrdiff_t>(offset, 0)));
        throw Error(
            EscapeControls(fmt::format("{}: line {}: {}", fileName_, std::ranges::count(before, '\n') + 1, problem)));
    }

    const std::string_view text_;
    const std::string_view fileName_;
};

}  // namespace

Json ReadTiledFile(const std::filesystem::path& root, const std::string& name) {
    const std::string text = ReadResourceText(root, name);
    const std::size_t start = text.find_first_not_of(kSpaces);
    if (start == std::string::npos || text[start] != '<') return Json::Parse(text, name);
    return Json::Of(XmlConverter(text, name).Convert(), name);
}

}  // namespace tickroom::detail
