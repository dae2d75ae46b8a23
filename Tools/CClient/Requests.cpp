// The connection and the requests of tickroom.h.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "ServerCore/Base/Frame.h"
#include "Tools/CClient/Handle.h"

using namespace tickroom;
using detail::Catching;
using detail::OrEmpty;

namespace {

// A program that was built with an older header gives a shorter struct, and the rest keeps its defaults.
template <typename Struct>
Struct ReadSized(const Struct* given, std::string_view name) {
    if (!given || given->size < sizeof given->size)
        throw Error(fmt::format("a {0} must be given, with sizeof({0}) as its size", name));
    Struct whole{};
    std::memcpy(&whole, given, std::min(given->size, sizeof whole));
    return whole;
}

template <typename Item>
std::span<const Item> ListOf(const Item* first, std::size_t count) {
    if (!first && count != 0) throw Error("a list is null, but its count is not 0");
    return {first, count};
}

template <typename Enum>
Enum EnumOf(std::int32_t number, Enum last, const char* name) {
    if (number < 0 || number > static_cast<std::int32_t>(last)) throw Error(fmt::format("{} is no {}", number, name));
    return static_cast<Enum>(number);
}

Options OptionsOf(const TickroomPair* pairs, std::size_t count) {
    Options options;
    for (const TickroomPair& pair : ListOf(pairs, count)) options[OrEmpty(pair.key)] = OrEmpty(pair.value);
    return options;
}

Login LoginOf(const TickroomLogin& login) {
    return {OrEmpty(login.method), OrEmpty(login.name), OrEmpty(login.secret), OrEmpty(login.character)};
}

void SetUnlessZero(float& option, float given, const char* name) {
    RequireBetween(given, 0, 1e9F, name);
    if (given != 0) option = given;
}

void SetUnlessZero(Duration& option, float seconds, float least, const char* name) {
    RequireBetween(seconds, least, 1e9F, name);
    if (seconds != 0) option = FromSeconds(std::max(seconds, 0.0F));
}

ClientOptions ClientOptionsOf(const TickroomOptions& given) {
    ClientOptions options{.login = LoginOf(given.login),
                          .gameVersion = OrEmpty(given.game_version),
                          .useUdp = !given.no_udp,
                          .adaptsToJitter = !given.no_jitter_adaptation};
    if (*OrEmpty(given.host) != 0) options.server.host = given.host;
    if (given.port != 0) options.server.port = given.port;
    options.server.useTls = given.use_tls;
    options.server.tlsAuthorityFile = OrEmpty(given.tls_authority_file);
    SetUnlessZero(options.interpolationTicks, given.interpolation_ticks, "interpolation_ticks");
    SetUnlessZero(options.snapDistance, given.snap_distance, "snap_distance");
    SetUnlessZero(options.silenceTimeout, given.silence_timeout_s, 0, "silence_timeout_s");
    SetUnlessZero(options.resumeTimeout, given.resume_timeout_s, -1e9F, "resume_timeout_s");
    SetUnlessZero(options.callTimeout, given.call_timeout_s, -1e9F, "call_timeout_s");
    return options;
}

// For a function of the client that returns nothing.
template <typename Function>
bool Succeeds(TickroomClient* handle, const Function& function) {
    return Catching(handle, [&] {
        function();
        return true;
    });
}

template <typename Function>
std::uint32_t Request(TickroomClient* handle, const Function& function) {
    return Catching(handle, [&] { return handle->events.ExpectAnswer(function()); });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are the names of tickroom.h

const char* tickroom_version() {
    return TICKROOM_VERSION;
}

TickroomClient* tickroom_create() {
    try {
        auto handle = std::make_unique<TickroomClient>();
        handle->events.ListenTo(handle->client);
        return handle.release();
    } catch (...) {
        return nullptr;
    }
}

void tickroom_destroy(TickroomClient* client) {
    const std::unique_ptr<TickroomClient> owned(client);
}

const char* tickroom_last_error(const TickroomClient* client) {
    return client->lastError.c_str();
}

bool tickroom_connect(TickroomClient* client, const TickroomOptions* options) {
    return Succeeds(client, [&] {
        client->client.Connect(ClientOptionsOf(ReadSized(options, "TickroomOptions")));
        client->events.RefuseOpenRequests();
    });
}

void tickroom_disconnect(TickroomClient* client) {
    Succeeds(client, [&] {
        client->client.Disconnect();
        client->events.RefuseOpenRequests();
    });
}

bool tickroom_poll(TickroomClient* client) {
    return Succeeds(client, [&] {
        constexpr std::size_t kMostWaitingEvents = 100'000;
        if (client->events.WaitingCount() > kMostWaitingEvents)
            throw Error("100,000 events are waiting; take them with tickroom_next_event");
        client->events.DropTaken();
        client->records.clear();
        client->room.reset();
        client->client.Poll();
    });
}

const TickroomEvent* tickroom_next_event(TickroomClient* client) {
    return Catching(client, [&] { return client->events.Next(); });
}

std::uint64_t tickroom_player_id(const TickroomClient* client) {
    return client->client.Id();
}

const char* tickroom_player_name(const TickroomClient* client) {
    return client->client.Name().c_str();
}

const TickroomRoom* tickroom_room(TickroomClient* client) {
    return Catching(client, [&] {
        if (const auto& room = client->client.Room(); room && !client->room) client->room.emplace(*room);
        return client->room ? client->room->Get() : nullptr;
    });
}

double tickroom_round_trip_s(const TickroomClient* client) {
    return ToSeconds(client->client.RoundTrip());
}

double tickroom_server_time_s(const TickroomClient* client) {
    return std::chrono::duration<double>(client->client.ServerTime().time_since_epoch()).count();
}

bool tickroom_is_on_udp(const TickroomClient* client) {
    return client->client.IsOnUdp();
}

std::uint32_t tickroom_join(TickroomClient* client, const TickroomJoin* join) {
    return Request(client, [&] {
        const TickroomJoin given = ReadSized(join, "TickroomJoin");
        const std::span<const std::uint64_t> others = ListOf(given.reserve_for, given.reserve_count);
        return client->client.Join({OrEmpty(given.type),
                                    OptionsOf(given.options, given.option_count),
                                    EnumOf(given.mode, RoomRequest::Mode::ById, "mode of joining"),
                                    OrEmpty(given.room_id),
                                    given.is_private,
                                    {others.begin(), others.end()}});
    });
}

std::uint32_t tickroom_list_rooms(TickroomClient* client, const char* type, const TickroomPair* filter,
                                  std::size_t filter_count) {
    return Request(client, [&] { return client->client.ListRooms(OrEmpty(type), OptionsOf(filter, filter_count)); });
}

std::uint32_t tickroom_call(TickroomClient* client, const char* name, const std::uint8_t* bytes,
                            std::size_t byte_count) {
    return Catching(client, [&] {
        const std::string body(AsText(std::as_bytes(ListOf(bytes, byte_count))));
        const auto request = std::make_shared<std::uint32_t>();
        *request = client->client.CallByName(OrEmpty(name), body, client->events.AnswerTo(request));
        return *request;
    });
}

std::uint32_t tickroom_change_party(TickroomClient* client, std::int32_t action, const char* name) {
    return Request(client, [&] {
        return client->client.ChangeParty(EnumOf(action, PartyAction::LeaveQueue, "action on a party"), OrEmpty(name));
    });
}

std::uint32_t tickroom_manage_characters(TickroomClient* client, std::int32_t action, const char* name) {
    return Request(client, [&] {
        return client->client.ManageCharacters(EnumOf(action, CharacterAction::Erase, "action on characters"),
                                               OrEmpty(name));
    });
}

std::uint32_t tickroom_become_account(TickroomClient* client, const TickroomLogin* login) {
    return Request(client, [&] {
        if (!login) throw Error("a TickroomLogin must be given");
        return client->client.BecomeAccount(LoginOf(*login));
    });
}

std::uint32_t tickroom_change_password(TickroomClient* client, const char* old_password, const char* new_password) {
    return Request(client, [&] { return client->client.ChangePassword(OrEmpty(old_password), OrEmpty(new_password)); });
}

bool tickroom_leave(TickroomClient* client) {
    return Succeeds(client, [&] { client->client.Leave(); });
}

bool tickroom_say(TickroomClient* client, std::int32_t scope, const char* text, const char* to) {
    return Succeeds(client, [&] {
        client->client.Say(OrEmpty(text), EnumOf(scope, ChatScope::Party, "scope of chat"), OrEmpty(to));
    });
}

bool tickroom_send_packet(TickroomClient* client, std::uint32_t id, const std::uint8_t* bytes, std::size_t byte_count) {
    return Succeeds(client, [&] {
        constexpr std::uint32_t kFirstEngineId = 60'000;
        if (id >= kFirstEngineId) throw Error("a game's packet has an id under 60000");
        if (byte_count > kMaxBodyBytes) throw Error("a packet has at most 65531 bytes");
        ByteList frame(FrameHeader::kSizeBytes);
        Append(frame, std::as_bytes(ListOf(bytes, byte_count)));
        FrameHeader{static_cast<std::uint16_t>(frame.size()), static_cast<std::uint16_t>(id)}.Write(frame);
        client->client.SendPacket(SendBuffer::Copy(frame));
    });
}

// NOLINTEND(readability-identifier-naming)
