#pragma once

#include <cstdint>
#include <string_view>

#include "ServerCore/Base/SendBuffer.h"

// What generated packet handlers stand on.

namespace google::protobuf {
class Message;
class MessageLite;
}  // namespace google::protobuf

namespace tickroom {

enum class DispatchResult { Handled, UnknownId, BadBody };

struct PacketInfo {
    std::uint16_t id = 0;
    std::string_view name;
    // The full name of its message, such as "hill.C_BANK".
    std::string_view type{};
    // Whether the handler has a function for it.
    bool isReceived = false;
};

namespace detail {

// Whether a string field can occur anywhere in a packet. The generator knows, so other packets skip the search.
enum class Strings { None, Possible };

// One frame. Throws Error for what the peer could not read: a body over kMaxBodyBytes, a string that is not UTF-8, or
// a required field that is not set.
SendBuffer EncodePacket(std::uint16_t id, const google::protobuf::Message& packet, Strings strings);
SendBuffer EncodePacket(std::uint16_t id, const google::protobuf::MessageLite& packet, Strings strings);

bool ParsePacket(ConstBytes body, google::protobuf::MessageLite& packet);

template <class Session, class Packet>
DispatchResult ParseAndHandle(void (*handler)(Session&, const Packet&), Session& session, ConstBytes body) {
    Packet packet;
    if (!ParsePacket(body, packet)) return DispatchResult::BadBody;
    handler(session, packet);
    return DispatchResult::Handled;
}

}  // namespace detail

// Protobuf writes a line to standard error for each string that a peer spoils, on the thread that parses it. A program
// that faces strangers calls this once, before its threads start. It affects the whole process.
void SilenceProtobufLog();

}  // namespace tickroom
