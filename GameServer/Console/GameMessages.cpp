#include "GameServer/Console/GameMessages.h"

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Admin/MessageJson.h"
#include "Protocol/Result.h"

namespace tickroom::detail {
namespace {

namespace pb = google::protobuf;

constexpr std::uint16_t kFirstEngineId = 60'000;

const pb::Descriptor* FindDescriptor(std::string_view fullName) {
    return pb::DescriptorPool::generated_pool()->FindMessageTypeByName(std::string(fullName));
}

std::unique_ptr<pb::Message> NewMessage(std::string_view fullName) {
    return std::unique_ptr<pb::Message>(
        pb::MessageFactory::generated_factory()->GetPrototype(FindDescriptor(fullName))->New());
}

std::unique_ptr<pb::Message> MessageWith(std::string_view fullName, const ConsoleJson& fields) {
    std::unique_ptr<pb::Message> message = NewMessage(fullName);
    try {
        MessageFromJson(JsonText(fields), *message, UnknownFields::Refused);
    } catch (const Error& error) {
        throw Failure(error.what(), Reason::BadRequest);
    }
    return message;
}

std::string MessageAsText(std::string_view fullName, ConstBytes bytes) {
    const std::unique_ptr<pb::Message> message = NewMessage(fullName);
    if (!ParsePacket(bytes, *message)) return fmt::format("{} bytes that are no {}", bytes.size(), fullName);
    try {
        return MessageToJson(*message);
    } catch (const Error& error) {
        return error.what();
    }
}

const char* FormTypeOf(const pb::FieldDescriptor& field) {
    switch (field.cpp_type()) {
        case pb::FieldDescriptor::CPPTYPE_INT32:
        case pb::FieldDescriptor::CPPTYPE_INT64: return "int";
        case pb::FieldDescriptor::CPPTYPE_UINT32:
        case pb::FieldDescriptor::CPPTYPE_UINT64: return "uint";
        case pb::FieldDescriptor::CPPTYPE_FLOAT:
        case pb::FieldDescriptor::CPPTYPE_DOUBLE: return "float";
        case pb::FieldDescriptor::CPPTYPE_BOOL: return "bool";
        case pb::FieldDescriptor::CPPTYPE_ENUM: return "enum";
        case pb::FieldDescriptor::CPPTYPE_MESSAGE: return "message";
        default: return field.type() == pb::FieldDescriptor::TYPE_BYTES ? "bytes" : "string";
    }
}

// Adds the message that the field holds, if any, to those that are waiting to be described.
ConsoleJson DescribeField(const pb::FieldDescriptor& field, std::vector<const pb::Descriptor*>& waiting) {
    const pb::FieldDescriptor& value = field.is_map() ? *field.message_type()->map_value() : field;
    ConsoleJson json{{"name", std::string(field.name())},
                     {"type", FormTypeOf(value)},
                     {"repeated", field.is_repeated() && !field.is_map()}};
    if (field.is_map()) json["key"] = FormTypeOf(*field.message_type()->map_key());
    if (const pb::OneofDescriptor* oneof = field.real_containing_oneof()) json["oneof"] = std::string(oneof->name());
    if (const pb::Descriptor* message = value.message_type()) {
        json["message"] = std::string(message->full_name());
        waiting.push_back(message);
    }
    if (const pb::EnumDescriptor* choices = value.enum_type()) {
        for (int index = 0; index < choices->value_count(); ++index)
            json["values"].push_back(std::string(choices->value(index)->name()));
    }
    return json;
}

ConsoleJson DescribeMessages(std::vector<const pb::Descriptor*> waiting) {
    ConsoleJson messages = ConsoleJson::object();
    while (!waiting.empty()) {
        const pb::Descriptor& message = *waiting.back();
        waiting.pop_back();
        const std::string name(message.full_name());
        if (messages.contains(name)) continue;
        ConsoleJson fields = ConsoleJson::array();
        for (int index = 0; index < message.field_count(); ++index)
            fields.push_back(DescribeField(*message.field(index), waiting));
        messages[name] = std::move(fields);
    }
    return messages;
}

}  // namespace

GameMessages::GameMessages(const std::vector<PacketInfo>& packets, const std::vector<std::string>& calls) {
    for (const PacketInfo& packet : packets) {
        if (packet.id < kFirstEngineId && FindDescriptor(packet.type)) packets_[packet.id] = packet;
    }
    for (const std::string& call : calls) {
        std::string fullName = call;
        std::ranges::replace(fullName, '/', '.');
        if (const pb::MethodDescriptor* method = pb::DescriptorPool::generated_pool()->FindMethodByName(fullName))
            calls_[call] = {std::string(method->input_type()->full_name()),
                            std::string(method->output_type()->full_name())};
    }
}

ConsoleJson GameMessages::Describe() const {
    std::vector<const pb::Descriptor*> sendable;
    ConsoleJson packets = ConsoleJson::array();
    for (const auto& [id, packet] : packets_) {
        if (!packet.isReceived) continue;
        packets.push_back({{"name", packet.name}, {"id", id}, {"type", packet.type}});
        sendable.push_back(FindDescriptor(packet.type));
    }
    ConsoleJson calls = ConsoleJson::array();
    for (const auto& [name, call] : calls_) {
        calls.push_back({{"name", name}, {"request", call.request}, {"reply", call.reply}});
        sendable.push_back(FindDescriptor(call.request));
    }
    return {{"packets", std::move(packets)}, {"calls", std::move(calls)}, {"messages", DescribeMessages(sendable)}};
}

SendBuffer GameMessages::EncodePacket(const std::string& name, const ConsoleJson& fields) const {
    // Two .proto files may each have a packet of one name, and the full name tells them apart.
    const auto found = std::ranges::find_if(packets_, [&](const auto& entry) {
        return entry.second.isReceived && (entry.second.type == name || entry.second.name == name);
    });
    if (found == packets_.end()) throw Failure("the game takes no packet " + name, Reason::NotFound);
    return detail::EncodePacket(found->first, *MessageWith(found->second.type, fields), Strings::Possible);
}

std::string GameMessages::EncodeRequest(const std::string& call, const ConsoleJson& fields) const {
    const auto found = calls_.find(call);
    if (found == calls_.end()) throw Failure("the game serves no call " + call, Reason::NotFound);
    return MessageWith(found->second.request, fields)->SerializeAsString();
}

std::string GameMessages::PacketAsText(std::uint16_t id, ConstBytes body) const {
    const auto found = packets_.find(id);
    return found == packets_.end() ? fmt::format("{} bytes", body.size()) : MessageAsText(found->second.type, body);
}

std::string GameMessages::ReplyAsText(const std::string& call, const std::string& bytes) const {
    return MessageAsText(calls_.at(call).reply, AsBytes(bytes));
}

std::string GameMessages::NameOfPacket(std::uint16_t id) const {
    const auto found = packets_.find(id);
    return found == packets_.end() ? fmt::format("packet {}", id) : std::string(found->second.name);
}

}  // namespace tickroom::detail
