#include "GameServer/Host/Detail/SchemaFile.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace tickroom::detail {
namespace {

constexpr int kSchemaFileVersion = 1;

const char* TypeOfField(const RecordType& type, std::size_t index) {
    const RecordType::Field& field = type.fields[index];
    if (field.kind == RecordType::Field::Kind::Text) return "text";
    if (field.kind == RecordType::Field::Kind::Thing) return "thing";
    if (field.step != 1) return "number";
    const bool isWide = std::ranges::count(type.fields, index + 1, &RecordType::Field::restOf) != 0;
    if (!isWide) return "int32";
    return field.isUnsigned ? "uint64" : "int64";
}

nlohmann::ordered_json DescribeType(const RecordType& type) {
    nlohmann::ordered_json fields = nlohmann::ordered_json::array();
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        if (type.fields[index].restOf != 0) continue;
        fields.push_back({{"name", type.fields[index].name}, {"type", TypeOfField(type, index)}});
    }
    return {{"name", type.name}, {"fields", fields}};
}

}  // namespace

std::string FormatSchema(const Schema& schema) {
    constexpr std::array kShapes{"single", "list", "by_number", "by_text"};
    nlohmann::ordered_json file{{"version", kSchemaFileVersion}, {"room_types", schema.roomTypes}};
    for (const char* list : {"components", "collections", "events"}) file[list] = nlohmann::ordered_json::array();
    for (const RecordType& type : schema.components) file["components"].push_back(DescribeType(type));
    for (const RecordType& type : schema.events) file["events"].push_back(DescribeType(type));
    for (const CollectionType& type : schema.collections) {
        file["collections"].push_back(DescribeType(type.row));
        file["collections"].back()["shape"] = kShapes.at(static_cast<std::size_t>(type.shape));
    }
    return file.dump(2) + "\n";
}

}  // namespace tickroom::detail
