#pragma once

#include <cstdint>
#include <string_view>

#include "ServerCore/Base/SendBuffer.h"

// What the headers from the packet generator need to parse and to serialise packets.

namespace google::protobuf {
class Message;
class MessageLite;
}  // namespace google::protobuf

namespace tickroom {

// What a generated Dispatch did with a packet. No handler runs for UnknownId or BadBody, and Dispatch closes nothing.
enum class DispatchResult { Handled, UnknownId, BadBody };

// Describes one packet in a generated class's kPackets.
struct PacketInfo {
    std::uint16_t id = 0;
    std::string_view name;
    // The full name of its message, such as "hill.C_BANK".
    std::string_view type{};
    // Whether this end receives it, and so has a handler for it.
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

// Turns off Protobuf's own log, for the whole process. Otherwise Protobuf writes a line to standard error, from the I/O
// thread, for each received string that is not UTF-8. A program that faces strangers calls this once, before its
// threads start.
void SilenceProtobufLog();

}  // namespace tickroom
