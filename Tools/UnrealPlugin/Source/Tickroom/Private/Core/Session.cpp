#include "Core/Session.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tickroom_unreal {
namespace {

TickroomLogin ViewOf(const Login& login) {
    return {login.method.c_str(), login.name.c_str(), login.secret.c_str(), login.character.c_str()};
}

std::vector<TickroomPair> ViewOf(const RoomOptions& options) {
    std::vector<TickroomPair> pairs;
    pairs.reserve(options.size());
    for (const auto& [key, value] : options) pairs.push_back({key.c_str(), value.c_str()});
    return pairs;
}

TickroomEvent MakeRefusal(const char* text) {
    TickroomEvent event{};
    event.type = TICKROOM_EVENT_REFUSED;
    event.reason = TICKROOM_REASON_BAD_REQUEST;
    event.name = "";
    event.text = text;
    return event;
}

// The library shows the things as the last event left them. So an event that brings news of a thing which has left
// again would make the game read nothing, or the thing that has taken over the id.
std::vector<TickroomEvent> WithoutNewsOfGoneThings(const std::vector<TickroomEvent>& events) {
    std::map<std::uint32_t, std::size_t> lastLeftAt;
    for (std::size_t index = 0; index < events.size(); ++index) {
        if (events[index].type == TICKROOM_EVENT_THING_LEFT) lastLeftAt[events[index].thing] = index;
    }
    std::vector<TickroomEvent> kept;
    for (std::size_t index = 0; index < events.size(); ++index) {
        const TickroomEvent& event = events[index];
        const bool isNews = event.type == TICKROOM_EVENT_THING_ENTERED || event.type == TICKROOM_EVENT_ROWS;
        const auto left = lastLeftAt.find(event.thing);
        if (!isNews || left == lastLeftAt.end() || left->second < index) kept.push_back(event);
    }
    return kept;
}

}  // namespace

std::unique_ptr<Session> Session::Create(Listener& listener, Stage& stage) {
    OwnedClient client(tickroom_create(), [](TickroomClient* owned) { tickroom_destroy(owned); });
    if (!client) return nullptr;
    return std::unique_ptr<Session>(new Session(std::move(client), listener, stage));
}

Session::Session(OwnedClient client, Listener& listener, Stage& stage)
    : client_(std::move(client)), listener_(listener), actors_(*client_, stage) {}

bool Session::NoteOutcome(bool hasSucceeded) {
    if (!hasSucceeded) lastError_ = tickroom_last_error(Client());
    return hasSucceeded;
}

bool Session::Connect(const ConnectOptions& options) {
    if (options.port < 1 || options.port > std::numeric_limits<std::uint16_t>::max()) {
        lastError_ = "the port must be from 1 to 65535";
        return false;
    }
    TickroomOptions view{};
    view.size = sizeof view;
    view.host = options.host.c_str();
    view.port = static_cast<std::uint16_t>(options.port);
    view.login = ViewOf(options.login);
    view.game_version = options.gameVersion.c_str();
    view.use_tls = options.useTls;
    view.tls_authority_file = options.tlsAuthorityFile.c_str();
    view.no_udp = !options.useUdp;
    view.interpolation_ticks = options.interpolationTicks;
    view.snap_distance = options.snapDistance > 0 ? options.snapDistance : ActorTable::kDefaultSnapDistance;
    if (!NoteOutcome(tickroom_connect(Client(), &view))) return false;
    actors_.SetSnapDistance(view.snap_distance);
    return true;
}

void Session::Disconnect() {
    tickroom_disconnect(Client());
}

std::uint32_t Session::Track(std::uint32_t request, AnswerHandler handler) {
    if (request == 0) {
        Reject(std::move(handler));
    } else {
        openRequests_[request] = std::move(handler);
    }
    return request;
}

void Session::Reject(AnswerHandler handler) {
    rejected_.push_back({tickroom_last_error(Client()), std::move(handler)});
}

std::uint32_t Session::Join(const JoinOptions& join, AnswerHandler handler) {
    const std::vector<TickroomPair> options = ViewOf(join.options);
    TickroomJoin view{};
    view.size = sizeof view;
    view.type = join.type.c_str();
    view.mode = join.mode;
    view.room_id = join.roomId.c_str();
    view.is_private = join.isPrivate;
    view.options = options.data();
    view.option_count = options.size();
    view.reserve_for = join.reserveFor.data();
    view.reserve_count = join.reserveFor.size();
    return Track(tickroom_join(Client(), &view), std::move(handler));
}

std::uint32_t Session::ListRooms(const std::string& type, const RoomOptions& filter, AnswerHandler handler) {
    const std::vector<TickroomPair> pairs = ViewOf(filter);
    return Track(tickroom_list_rooms(Client(), type.c_str(), pairs.data(), pairs.size()), std::move(handler));
}

std::uint32_t Session::Call(const std::string& name, std::span<const std::uint8_t> bytes, AnswerHandler handler) {
    return Track(tickroom_call(Client(), name.c_str(), bytes.data(), bytes.size()), std::move(handler));
}

std::uint32_t Session::ChangeParty(std::int32_t action, const std::string& name, AnswerHandler handler) {
    return Track(tickroom_change_party(Client(), action, name.c_str()), std::move(handler));
}

std::uint32_t Session::ManageCharacters(std::int32_t action, const std::string& name, AnswerHandler handler) {
    return Track(tickroom_manage_characters(Client(), action, name.c_str()), std::move(handler));
}

std::uint32_t Session::BecomeAccount(const Login& login, AnswerHandler handler) {
    const TickroomLogin view = ViewOf(login);
    return Track(tickroom_become_account(Client(), &view), std::move(handler));
}

std::uint32_t Session::ChangePassword(const std::string& oldPassword, const std::string& newPassword,
                                      AnswerHandler handler) {
    return Track(tickroom_change_password(Client(), oldPassword.c_str(), newPassword.c_str()), std::move(handler));
}

void Session::Leave() {
    if (!tickroom_leave(Client())) Reject({});
}

void Session::Say(std::int32_t scope, const std::string& text, const std::string& to) {
    if (!tickroom_say(Client(), scope, text.c_str(), to.c_str())) Reject({});
}

void Session::SendPacket(std::uint32_t id, std::span<const std::uint8_t> bytes) {
    if (!tickroom_send_packet(Client(), id, bytes.data(), bytes.size())) Reject({});
}

void Session::SetActorClasses(ActorClasses classes) {
    actors_.SetClasses(std::move(classes));
}

bool Session::Poll() {
    // A poll within a poll would free the events that the outer one is handing out.
    if (isPolling_) return true;
    isPolling_ = true;
    const std::vector<Rejected> rejected = std::exchange(rejected_, {});
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<float> elapsed = now - polledAt_;
    polledAt_ = now;

    SendInput();
    recordsLifetime_ = std::make_shared<bool>();
    const bool hasPolled = NoteOutcome(tickroom_poll(Client()));
    for (const TickroomEvent& event : WithoutNewsOfGoneThings(TakeEvents())) Dispatch(event);

    for (const Rejected& request : rejected) {
        const TickroomEvent refusal = MakeRefusal(request.why.c_str());
        Dispatch(refusal);
        if (request.handler) request.handler(refusal);
    }

    actors_.Update(elapsed.count());
    isPolling_ = false;
    return hasPolled;
}

// Once it has stopped the character it keeps out of the way, so that a game may call tickroom_steer itself.
void Session::SendInput() {
    if (nextInput_) {
        tickroom_steer(Client(), nextInput_->moveX, nextInput_->moveY, nextInput_->aimDegrees, nextInput_->buttons);
    } else if (sentInput_) {
        tickroom_steer(Client(), 0, 0, sentInput_->aimDegrees, 0);
    }
    sentInput_ = std::exchange(nextInput_, std::nullopt);
}

std::vector<TickroomEvent> Session::TakeEvents() {
    std::vector<TickroomEvent> events;
    while (const TickroomEvent* event = tickroom_next_event(Client())) events.push_back(*event);
    return events;
}

void Session::Dispatch(const TickroomEvent& event) {
    switch (event.type) {
        case TICKROOM_EVENT_WELCOME: listener_.OnWelcome(); break;
        case TICKROOM_EVENT_RECONNECTING: listener_.OnReconnecting(event.text); break;
        case TICKROOM_EVENT_DISCONNECTED: listener_.OnDisconnected(event.reason, event.text); break;
        case TICKROOM_EVENT_JOINED: listener_.OnJoined(event.request, *event.rooms[0]); break;
        case TICKROOM_EVENT_LEFT_ROOM: listener_.OnLeftRoom(event.text); break;
        case TICKROOM_EVENT_REFUSED: listener_.OnRefused(event.request, event.reason, event.text); break;
        case TICKROOM_EVENT_REPLY: listener_.OnReply(event.request, {event.bytes, event.byte_count}); break;
        case TICKROOM_EVENT_ROWS: listener_.OnRows(event.thing, event.name); break;
        case TICKROOM_EVENT_GAME_EVENT: listener_.OnGameEvent(event.name, RecordOf(event.record)); break;
        case TICKROOM_EVENT_CHAT: listener_.OnChat(event.scope, event.players[0], event.name, event.text); break;
        case TICKROOM_EVENT_PACKET: listener_.OnPacket(event.packet_id, {event.bytes, event.byte_count}); break;
        case TICKROOM_EVENT_PARTY:
            listener_.OnParty({event.players, event.player_count}, {event.invited_by, event.invited_by_count},
                              event.name);
            break;
        case TICKROOM_EVENT_THING_ENTERED:
            actors_.Add(event.thing, event.name);
            listener_.OnThingEntered(event.thing, event.name);
            break;
        case TICKROOM_EVENT_THING_LEFT:
            // The game has not heard of a thing that came and went within this poll.
            if (actors_.Contains(event.thing)) listener_.OnThingLeft(event.thing, event.name);
            actors_.Remove(event.thing);
            break;
        default: break;
    }
    Answer(event);
}

void Session::Answer(const TickroomEvent& answer) {
    const auto request = openRequests_.extract(answer.request);
    if (request && request.mapped()) request.mapped()(answer);
}

std::vector<std::uint32_t> Session::Things() const {
    std::vector<std::uint32_t> things(tickroom_thing_count(Client()));
    for (std::size_t index = 0; index < things.size(); ++index) things[index] = tickroom_thing_at(Client(), index);
    return things;
}

Record Session::Component(std::uint32_t thing, const std::string& name) const {
    return RecordOf(tickroom_component(Client(), thing, name.c_str()));
}

std::vector<Record> Session::Rows(std::uint32_t thing, const std::string& name) const {
    std::vector<Record> rows(tickroom_row_count(Client(), thing, name.c_str()));
    for (std::size_t index = 0; index < rows.size(); ++index)
        rows[index] = RecordOf(tickroom_row(Client(), thing, name.c_str(), index));
    return rows;
}

Record Session::RecordOf(const TickroomRecord* fields) const {
    return Record(std::shared_ptr<const TickroomRecord>(recordsLifetime_, fields));
}

}  // namespace tickroom_unreal
