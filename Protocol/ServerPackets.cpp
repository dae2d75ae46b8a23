#include "Protocol/ServerPackets.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "EngineServerHandler.h"
#include "Protocol/WireConversions.h"
#include "ServerCore/Base/Frame.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::packets {
namespace {

constexpr std::size_t kMaxTextBytes = 4096;
// Leaves room for one more room with the longest options.
constexpr std::size_t kRoomListFrameBytes = 32'768;

template <typename Packet>
SendBuffer Encode(const Packet& packet) {
    return EngineServerHandler::MakeSendBuffer(packet);
}

template <typename Packet>
SendBuffer WithText(Packet packet, std::string_view text) {
    packet.set_text(FitUtf8(text, kMaxTextBytes));
    return Encode(packet);
}

template <typename Time>
std::uint64_t Microseconds(Time time) {
    return std::chrono::duration_cast<std::chrono::microseconds>(time).count();
}

}  // namespace

SendBuffer Describe(const Schema& schema) {
    wire::S_SCHEMA packet;
    for (const RecordType& type : schema.components) ToWire(type, *packet.add_components());
    for (const RecordType& type : schema.events) ToWire(type, *packet.add_events());
    for (const std::string& type : schema.roomTypes) packet.add_room_types(type);
    for (const CollectionType& type : schema.collections) ToWire(type, *packet.add_collections());
    return Encode(packet);
}

SendBuffer Welcome(PlayerId player, std::string_view name, std::string_view resumeToken,
                   std::span<const Endpoint> servers, const detail::LaneOffer* lane) {
    wire::S_WELCOME packet;
    packet.set_player_id(player);
    packet.set_name(std::string(name));
    packet.set_resume_token(std::string(resumeToken));
    for (const Endpoint& server : servers) ToWire(server, *packet.add_servers());
    if (lane) {
        wire::Lane& offer = *packet.mutable_lane();
        offer.set_id(lane->id);
        offer.set_port(lane->port);
        offer.set_client_key(std::string(AsText(lane->clientKey)));
        offer.set_server_key(std::string(AsText(lane->serverKey)));
    }
    return Encode(packet);
}

SendBuffer Redirect(const Endpoint& server, std::string_view ticket, std::uint32_t request) {
    wire::S_REDIRECT packet;
    ToWire(server, *packet.mutable_server());
    packet.set_ticket(std::string(ticket));
    packet.set_request(request);
    return Encode(packet);
}

SendBuffer Goodbye(Reason reason, std::string_view text) {
    wire::S_GOODBYE packet;
    packet.set_reason(static_cast<wire::Reason>(reason));
    return WithText(packet, text);
}

SendBuffer Pong(std::uint64_t clientTimeUs, WallTime now, Duration tickCost) {
    wire::S_PONG packet;
    packet.set_client_time_us(clientTimeUs);
    packet.set_server_time_us(Microseconds(now.time_since_epoch()));
    packet.set_tick_cost_us(static_cast<std::uint32_t>(Microseconds(tickCost)));
    return Encode(packet);
}

SendBuffer Wait(std::uint32_t tick) {
    wire::S_WAIT packet;
    packet.set_tick(tick);
    return Encode(packet);
}

SendBuffer Done(std::uint32_t request) {
    wire::S_DONE packet;
    packet.set_request(request);
    return Encode(packet);
}

SendBuffer Characters(std::uint32_t request, std::span<const NamedPlayer> characters) {
    wire::S_CHARACTERS packet;
    packet.set_request(request);
    for (const NamedPlayer& character : characters) ToWire(character, *packet.add_characters());
    return Encode(packet);
}

SendBuffer Reply(std::uint32_t request, const std::string& body) {
    wire::S_REPLY packet;
    packet.set_request(request);
    packet.set_body(body);
    return Encode(packet);
}

SendBuffer Party(const PartyInfo& party) {
    wire::S_PARTY packet;
    for (const NamedPlayer& member : party.members) ToWire(member, *packet.add_members());
    for (const NamedPlayer& inviter : party.invitedBy) ToWire(inviter, *packet.add_invited_by());
    packet.set_queue(party.queue);
    return Encode(packet);
}

// Protobuf reads messages that follow one another as one, with their repeated fields joined.
std::string RoomListEntry(const RoomInfo& room) {
    wire::S_ROOM_LIST packet;
    ToWire(room, *packet.add_rooms());
    return packet.SerializeAsString();
}

SendBuffer RoomList(std::uint32_t request, std::span<const std::string_view> entries) {
    std::vector<SendBuffer> frames;
    do {
        std::size_t count = 0;
        std::size_t entryBytes = 0;
        for (; count < entries.size() && entryBytes < kRoomListFrameBytes; ++count) entryBytes += entries[count].size();
        wire::S_ROOM_LIST packet;
        packet.set_request(request);
        packet.set_more(count < entries.size());
        const SendBuffer opening = Encode(packet);

        frames.push_back(SendBuffer::Create(opening.Size() + entryBytes, [&](MutableBytes frame) {
            auto end = std::ranges::copy(opening.Bytes(), frame.begin()).out;
            for (const std::string_view entry : entries.first(count)) end = std::ranges::copy(AsBytes(entry), end).out;
            FrameHeader{static_cast<std::uint16_t>(frame.size()), FrameHeader::Read(frame).id}.Write(frame);
        }));
        entries = entries.subspan(count);
    } while (!entries.empty());
    return frames.size() == 1 ? frames.front() : SendBuffer::Join(frames);
}

SendBuffer Joined(std::uint32_t request, const RoomInfo& room, Duration tickPeriod, float viewRadius) {
    wire::S_JOINED packet;
    packet.set_request(request);
    ToWire(room, *packet.mutable_room());
    packet.set_tick_period_ns(std::chrono::nanoseconds(tickPeriod).count());
    packet.set_view_radius(viewRadius);
    return Encode(packet);
}

SendBuffer Refused(std::uint32_t request, Reason reason, std::string_view text) {
    wire::S_REFUSED packet;
    packet.set_request(request);
    packet.set_reason(static_cast<wire::Reason>(reason));
    return WithText(packet, text);
}

SendBuffer Left(std::string_view text) {
    return WithText(wire::S_LEFT(), text);
}

SendBuffer Chat(const ChatLine& line) {
    wire::S_CHAT packet;
    packet.set_scope(static_cast<wire::ChatScope>(line.scope));
    packet.set_text(line.text);
    packet.set_from_id(line.fromId);
    packet.set_from(line.from);
    packet.set_to(line.to);
    return Encode(packet);
}

SendBuffer Notice(std::string_view text) {
    return Chat({ChatScope::Notice, FitUtf8(text, kMaxTextBytes)});
}

}  // namespace tickroom::packets
