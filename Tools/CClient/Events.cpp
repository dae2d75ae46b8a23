#include "Tools/CClient/Events.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tickroom::detail {

RoomForC::RoomForC(RoomInfo info) : info_(std::move(info)) {
    options_.reserve(info_.options.size());
    for (const auto& [key, value] : info_.options) options_.push_back({key.c_str(), value.c_str()});
    room_ = {info_.id.c_str(), info_.type.c_str(), options_.data(), options_.size(),
             info_.players,    info_.capacity,     info_.isPrivate, info_.isLocked};
}

EventQueue::Event& EventQueue::Add(std::int32_t type, std::uint32_t request) {
    Event& event = *events_.emplace_back(std::make_unique<Event>());
    event.shown.type = type;
    event.shown.request = request;
    openRequests_.erase(request);
    lastRequest_ = std::max(lastRequest_, request);
    return event;
}

void EventQueue::AddRefusal(std::uint32_t request, Reason reason, const std::string& text) {
    Event& event = Add(TICKROOM_EVENT_REFUSED, request);
    event.shown.reason = static_cast<std::int32_t>(reason);
    event.text = text;
}

std::uint32_t EventQueue::ExpectAnswer(std::uint32_t request) {
    if (request > lastRequest_) openRequests_.insert(request);
    lastRequest_ = request;
    return request;
}

void EventQueue::RefuseOpenRequests() {
    for (const std::uint32_t request : std::exchange(openRequests_, {}))
        AddRefusal(request, Reason::ConnectionLost, "the game has ended the connection");
}

void EventQueue::AddAboutThing(std::int32_t type, const Thing& thing, std::string_view name) {
    Event& event = Add(type);
    event.shown.thing = thing.id;
    event.name = name;
}

void EventQueue::ListenTo(Client& client) {
    ClientCallbacks& on = client.callbacks;
    on.onWelcome = [this] { Add(TICKROOM_EVENT_WELCOME); };
    on.onReconnecting = [this](const std::string& why) { Add(TICKROOM_EVENT_RECONNECTING).text = why; };
    on.onDisconnected = [this](Reason reason, const std::string& text) {
        Event& event = Add(TICKROOM_EVENT_DISCONNECTED);
        event.shown.reason = static_cast<std::int32_t>(reason);
        event.text = text;
    };
    on.onParty = [this](const PartyInfo& party) {
        Event& event = Add(TICKROOM_EVENT_PARTY);
        event.players = party.members;
        event.players.insert(event.players.end(), party.invitedBy.begin(), party.invitedBy.end());
        event.shown.invited_by_count = party.invitedBy.size();
        event.name = party.queue;
    };
    on.onChat = [this](const ChatLine& line) {
        Event& event = Add(TICKROOM_EVENT_CHAT);
        event.shown.scope = static_cast<std::int32_t>(line.scope);
        event.text = line.text;
        event.players = {{line.fromId, line.from}};
        event.name = line.to;
    };
    on.onPacket = [this](std::uint16_t id, ConstBytes body) {
        Event& event = Add(TICKROOM_EVENT_PACKET);
        event.shown.packet_id = id;
        event.bytes = AsText(body);
    };
    ListenToRequests(on);
    ListenToTheRoom(on);
}

void EventQueue::ListenToRequests(ClientCallbacks& on) {
    on.onRoomList = [this](std::uint32_t request, const std::vector<RoomInfo>& rooms) {
        Event& event = Add(TICKROOM_EVENT_ROOM_LIST, request);
        for (const RoomInfo& room : rooms) event.shownRooms.push_back(event.rooms.emplace_back(room).Get());
    };
    on.onJoined = [this](std::uint32_t request, const RoomInfo& room) {
        Event& event = Add(TICKROOM_EVENT_JOINED, request);
        event.shownRooms.push_back(event.rooms.emplace_back(room).Get());
    };
    on.onRefused = [this](std::uint32_t request, Reason reason, const std::string& text) {
        const bool hasBeenAnswered = request != 0 && request <= lastRequest_ && !openRequests_.contains(request);
        if (!hasBeenAnswered) AddRefusal(request, reason, text);
    };
    on.onDone = [this](std::uint32_t request) { Add(TICKROOM_EVENT_DONE, request); };
    on.onCharacters = [this](std::uint32_t request, const std::vector<NamedPlayer>& characters) {
        Add(TICKROOM_EVENT_CHARACTERS, request).players = characters;
    };
}

void EventQueue::ListenToTheRoom(ClientCallbacks& on) {
    on.onLeftRoom = [this](const std::string& text) { Add(TICKROOM_EVENT_LEFT_ROOM).text = text; };
    on.onSnapshot = [this] { Add(TICKROOM_EVENT_SNAPSHOT); };
    on.onThingEntered = [this](const Thing& thing) {
        AddAboutThing(TICKROOM_EVENT_THING_ENTERED, thing, thing.Kind());
    };
    on.onThingLeft = [this](const Thing& thing) { AddAboutThing(TICKROOM_EVENT_THING_LEFT, thing, thing.Kind()); };
    on.onRows = [this](const Thing& thing, const std::string& name) {
        AddAboutThing(TICKROOM_EVENT_ROWS, thing, name);
    };
    on.onEvent = [this](const Record& record) {
        Event& event = Add(TICKROOM_EVENT_GAME_EVENT);
        event.name = record.type->name;
        event.recordType = *record.type;
        event.record = {.type = &event.recordType,
                        .numbers = {record.numbers.begin(), record.numbers.end()},
                        .texts = {record.texts.begin(), record.texts.end()}};
        event.shownRecord.fields = event.record.Fields();
        event.shown.record = &event.shownRecord;
    };
}

OnResult<std::string> EventQueue::AnswerTo(std::shared_ptr<const std::uint32_t> request) {
    return [this, call = std::move(request)](const Result<std::string>& reply) {
        Event& event = Add(reply ? TICKROOM_EVENT_REPLY : TICKROOM_EVENT_REFUSED);
        event.call = call;
        if (reply) {
            event.bytes = *reply;
        } else {
            event.shown.reason = static_cast<std::int32_t>(reply.reason);
            event.text = reply.error;
        }
    };
}

const TickroomEvent* EventQueue::Next() {
    if (taken_ == events_.size()) return nullptr;
    Event& event = *events_[taken_];
    TickroomEvent& shown = event.shown;
    event.shownPlayers.clear();
    for (const NamedPlayer& player : event.players) event.shownPlayers.push_back({player.id, player.name.c_str()});
    if (event.call) shown.request = *event.call;
    shown.name = event.name.c_str();
    shown.text = event.text.c_str();
    shown.bytes = reinterpret_cast<const std::uint8_t*>(event.bytes.data());
    shown.byte_count = event.bytes.size();
    shown.rooms = event.shownRooms.data();
    shown.room_count = event.shownRooms.size();
    shown.players = event.shownPlayers.data();
    shown.player_count = event.players.size() - shown.invited_by_count;
    shown.invited_by = shown.players + shown.player_count;
    ++taken_;
    return &shown;
}

void EventQueue::DropTaken() {
    events_.erase(events_.begin(), events_.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken_, 0)));
}

}  // namespace tickroom::detail
