#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "Protocol/DatagramSeal.h"
#include "Protocol/Messages.h"
#include "ServerCore/Base/Clock.h"
#include "ServerCore/Base/SendBuffer.h"

// The engine's packets to a client, made from plain data. A text that is too long or not UTF-8 is cut and escaped, so
// that a refusal can always be sent.
namespace tickroom::packets {

// Throws Error if it does not fit in a frame.
SendBuffer Describe(const Schema& schema);
SendBuffer Welcome(PlayerId player, std::string_view name, std::string_view resumeToken,
                   std::span<const Endpoint> servers = {}, const detail::LaneOffer* lane = nullptr);
SendBuffer Redirect(const Endpoint& server, std::string_view ticket, std::uint32_t request);
SendBuffer Goodbye(Reason reason, std::string_view text);
SendBuffer Pong(std::uint64_t clientTimeUs, WallTime now, Duration tickCost);
SendBuffer Wait(std::uint32_t tick);

SendBuffer Done(std::uint32_t request);
SendBuffer Characters(std::uint32_t request, std::span<const NamedPlayer> characters);
// Throws Error if it does not fit in a frame.
SendBuffer Reply(std::uint32_t request, const std::string& body);
SendBuffer Party(const PartyInfo& party);

// One room as a list holds it, so that any number of lists can be joined from the same bytes.
std::string RoomListEntry(const RoomInfo& room);
// As many frames as the list needs.
SendBuffer RoomList(std::uint32_t request, std::span<const std::string_view> entries);
SendBuffer Joined(std::uint32_t request, const RoomInfo& room, Duration tickPeriod, float viewRadius);
SendBuffer Refused(std::uint32_t request, Reason reason, std::string_view text);
SendBuffer Left(std::string_view text);

SendBuffer Chat(const ChatLine& line);
SendBuffer Notice(std::string_view text);

}  // namespace tickroom::packets
