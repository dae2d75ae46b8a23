#include "Tools/Client/Conversation.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "EngineClientHandler.h"
#include "Protocol/WireConversions.h"
#include "ServerCore/Base/Error.h"
#include "Tools/Client/SnapshotReceiver.h"

namespace tickroom {
namespace {

constexpr std::uint16_t kFirstEngineId = 60'000;
constexpr std::size_t kMaxListEntries = 1 << 20;

template <typename Callback, typename... Arguments>
void Tell(const Callback& callback, const Arguments&... arguments) {
    if (callback) callback(arguments...);
}

std::vector<NamedPlayer> NamedPlayersOf(const google::protobuf::RepeatedPtrField<wire::NamedPlayer>& sent) {
    std::vector<NamedPlayer> players;
    for (const wire::NamedPlayer& player : sent) players.push_back(FromWire(player));
    return players;
}

void UpdateOwnStep(std::optional<detail::OwnStep>& known, const wire::OwnStep& news) {
    detail::OwnStep& own = known ? *known : known.emplace();
    if (news.has_function()) own.function = news.function();
    if (news.has_height()) own.height = news.height();
    if (news.has_state()) own.state = news.state();
}

// An event that a later snapshot has overtaken must not name the thing that has taken over an id since.
void ClearPassedIds(const RecordType& type, std::span<std::int32_t> numbers, const detail::PackedReader& reader) {
    auto number = numbers.begin();
    for (const RecordType::Field& field : type.fields) {
        if (field.kind == RecordType::Field::Kind::Text) continue;
        if (field.kind == RecordType::Field::Kind::Thing && reader.HasPassedOn(*number)) *number = 0;
        ++number;
    }
}

}  // namespace

Conversation::Conversation() : snapshots_(std::make_unique<detail::SnapshotReceiver>(*this)) {}

Conversation::~Conversation() = default;

bool Conversation::IsOnUdp() const {
    return snapshots_->IsOnLane();
}

template <typename Packet>
void Conversation::SendOrRefuse(const Packet& packet, std::uint32_t request) {
    SendBuffer frame;
    try {
        frame = EngineClientHandler::MakeSendBuffer(packet);
    } catch (const Error& error) {
        Refuse(request, Reason::BadRequest, error.what());
        return;
    }
    TransmitOrRefuse(frame, request);
}

void Conversation::TransmitOrRefuse(const SendBuffer& frame, std::uint32_t request) {
    if (AdmitRequest(request)) Transmit(frame);
}

void Conversation::SendHello(const Login& login, const std::string& gameVersion) {
    wire::C_HELLO packet;
    packet.set_protocol_version(kProtocolVersion);
    packet.set_game_version(gameVersion);
    packet.set_name(login.name);
    packet.set_method(login.method);
    packet.set_secret(login.secret);
    packet.set_character(login.character);
    packet.set_packed_snapshots(snapshots_->asksForPacked);
    packet.set_udp(snapshots_->carrier != nullptr);
    if (login.method != "resume" && login.method != "ticket")
        characterLogin_ = login.character.empty() ? Login() : Login{login.method, login.name, {}, login.character};
    try {
        Transmit(EngineClientHandler::MakeSendBuffer(packet));
    } catch (const Error& error) {
        OnGoodbye(Reason::BadRequest, error.what());
    }
}

std::uint32_t Conversation::ListRooms(const std::string& type, const Options& filter) {
    wire::C_LIST_ROOMS packet;
    packet.set_request(++lastRequest_);
    packet.set_type(type);
    for (const auto& [key, value] : filter) (*packet.mutable_filter())[key] = value;
    SendOrRefuse(packet, packet.request());
    return packet.request();
}

std::uint32_t Conversation::Join(const RoomRequest& request) {
    wire::C_JOIN packet;
    packet.set_request(++lastRequest_);
    ToWire(request, packet);
    SendOrRefuse(packet, packet.request());
    return packet.request();
}

std::uint32_t Conversation::BecomeAccount(const Login& login) {
    wire::C_BECOME_ACCOUNT packet;
    packet.set_request(++lastRequest_);
    packet.set_method(login.method);
    packet.set_name(login.name);
    packet.set_secret(login.secret);
    pendingLogins_[packet.request()] = login;
    SendOrRefuse(packet, packet.request());
    return packet.request();
}

std::uint32_t Conversation::ChangePassword(const std::string& oldPassword, const std::string& newPassword) {
    wire::C_CHANGE_PASSWORD packet;
    packet.set_request(++lastRequest_);
    // The server adds a number to a name that is taken.
    packet.set_name(characterLogin_.name.empty() ? name_.substr(0, name_.find('#')) : characterLogin_.name);
    packet.set_old_password(oldPassword);
    packet.set_new_password(newPassword);
    pendingLogins_[packet.request()] = {"password", packet.name(), newPassword, characterLogin_.character};
    SendOrRefuse(packet, packet.request());
    return packet.request();
}

std::uint32_t Conversation::ManageCharacters(CharacterAction action, const std::string& name) {
    wire::C_CHARACTERS packet;
    packet.set_request(++lastRequest_);
    packet.set_action(static_cast<wire::C_CHARACTERS::Action>(action));
    packet.set_name(name);
    SendOrRefuse(packet, packet.request());
    return packet.request();
}

std::uint32_t Conversation::ChangeParty(PartyAction action, const std::string& name) {
    wire::C_PARTY packet;
    packet.set_request(++lastRequest_);
    packet.set_action(static_cast<wire::C_PARTY::Action>(action));
    packet.set_name(name);
    SendOrRefuse(packet, packet.request());
    return packet.request();
}

std::uint32_t Conversation::CallByName(const std::string& name, const std::string& body, OnResult<std::string> done) {
    wire::C_CALL packet;
    packet.set_request(++lastRequest_);
    packet.set_name(name);
    packet.set_body(body);
    // A snapshot of which a part is lost may have left a thing under an id that has passed to another.
    packet.set_last_tick(snapshots_->IsOnLane() ? snapshots_->WholeTick() : world_.Tick());
    openCalls_[packet.request()] = std::move(done);
    SendOrRefuse(packet, packet.request());
    return packet.request();
}

void Conversation::Refuse(std::uint32_t request, Reason reason, const std::string& text) {
    pendingLogins_.erase(request);
    if (const auto call = openCalls_.extract(request)) {
        Tell(call.mapped(), Failure(text, reason));
    } else {
        Tell(callbacks.onRefused, request, reason, text);
    }
}

void Conversation::AbandonCall(std::uint32_t request, const Failure& why) {
    const auto call = openCalls_.find(request);
    if (call != openCalls_.end()) Tell(std::exchange(call->second, nullptr), why);
}

void Conversation::SendQuit() {
    SendOrRefuse(wire::C_QUIT(), 0);
}

void Conversation::Leave() {
    SendOrRefuse(wire::C_LEAVE(), 0);
}

void Conversation::Say(const std::string& text, ChatScope scope, const std::string& to) {
    wire::C_CHAT packet;
    packet.set_scope(static_cast<wire::ChatScope>(scope));
    packet.set_text(text);
    packet.set_to(to);
    SendOrRefuse(packet, 0);
}

std::uint32_t Conversation::SendInput(Input input) {
    return SendInput(input, {});
}

std::uint32_t Conversation::SendInput(Input input, const std::string& gameInput) {
    wire::C_INPUT packet;
    if (!gameInput.empty()) packet.set_game_input(gameInput);
    input.sequence = ++lastInput_;
    ToWire(input, packet);
    const SendBuffer frame = EngineClientHandler::MakeSendBuffer(packet);
    if (!snapshots_->SendInput(input.sequence, frame)) Transmit(frame);
    return input.sequence;
}

void Conversation::SendPing(std::uint64_t clientTimeUs) {
    wire::C_PING packet;
    packet.set_client_time_us(clientTimeUs);
    Transmit(EngineClientHandler::MakeSendBuffer(packet));
}

// An engine packet that is newer than this library is ignored.
void Conversation::Receive(std::uint16_t id, ConstBytes body) {
    if (snapshots_->HoldBack(id, body)) return;
    if (id < kFirstEngineId) {
        Tell(callbacks.onPacket, id, body);
    } else if (EngineClientHandler::Dispatch(*this, id, body) == DispatchResult::BadBody) {
        OnFault(fmt::format("a packet with id {} that does not parse", id));
    }
}

void Conversation::Forget() {
    const auto calls = std::exchange(openCalls_, {});
    ForgetConnection();
    for (const auto& [request, done] : calls) Tell(done, Failure("the connection has ended", Reason::ConnectionLost));
}

void Conversation::ForgetConnection() {
    ChangeRoom(std::nullopt);
    snapshots_->CloseLane();
    id_ = lastInput_ = 0;
    name_.clear();
    listedRooms_.clear();
    ChangePartyTo({});
}

void Conversation::ChangePartyTo(PartyInfo party) {
    if (party == party_) return;
    party_ = std::move(party);
    Tell(callbacks.onParty, party_);
}

void Conversation::ChangeRoom(std::optional<RoomInfo> room) {
    world_.Clear(callbacks.onThingLeft);
    walls_.clear();
    ownStep_.reset();
    snapshots_->OnRoomChanged();
    room_ = std::move(room);
    OnRoomChanged();
}

void Conversation::FinishSnapshot(const wire::OwnStep* news) {
    if (news) UpdateOwnStep(ownStep_, *news);
    OnSnapshot();
    for (const Thing* thing : entered_) Tell(callbacks.onThingEntered, *thing);
    Tell(callbacks.onSnapshot);
}

void EngineClientHandler::Handle_S_SCHEMA(Session& session, const wire::S_SCHEMA& packet) {
    Schema schema{.roomTypes = {packet.room_types().begin(), packet.room_types().end()}};
    for (const wire::RecordType& type : packet.components()) schema.components.push_back(FromWire(type));
    for (const wire::RecordType& type : packet.events()) schema.events.push_back(FromWire(type));
    for (const wire::Collection& type : packet.collections()) schema.collections.push_back(FromWire(type));
    if (const char* fault = session.world_.SetSchema(std::move(schema))) session.OnFault(fault);
}

void EngineClientHandler::Handle_S_WELCOME(Session& session, const wire::S_WELCOME& packet) {
    // A second one on a connection only gives a guest their account.
    if (session.id_ != 0) session.isWelcomeQuiet_ = true;
    session.id_ = packet.player_id();
    session.name_ = packet.name();
    session.resumeToken_ = packet.resume_token();
    session.servers_.clear();
    for (const wire::Server& server : packet.servers()) session.servers_.push_back(FromWire(server));
    if (packet.has_lane()) session.snapshots_->OpenLane(packet.lane());
    session.OnWelcome();
    // An S_PARTY follows only if it has something to show.
    session.ChangePartyTo({});
    if (!std::exchange(session.isWelcomeQuiet_, false)) Tell(session.callbacks.onWelcome);
}

void EngineClientHandler::Handle_S_REDIRECT(Session& session, const wire::S_REDIRECT& packet) {
    session.OnRequestNews({packet.request(), false});
    session.OnRedirect(FromWire(packet.server()), packet.ticket());
}

void EngineClientHandler::Handle_S_GOODBYE(Session& session, const wire::S_GOODBYE& packet) {
    session.OnGoodbye(FromWire(packet.reason()), packet.text());
}

void EngineClientHandler::Handle_S_PONG(Session& session, const wire::S_PONG& packet) {
    using std::chrono::microseconds;
    constexpr std::uint64_t kLatestUs = std::uint64_t{1} << 53;
    session.OnPong({packet.client_time_us(),
                    WallTime(microseconds(std::min<std::uint64_t>(packet.server_time_us(), kLatestUs))),
                    microseconds(packet.tick_cost_us())});
}

void EngineClientHandler::Handle_S_ROOM_LIST(Session& session, const wire::S_ROOM_LIST& packet) {
    for (const wire::Room& room : packet.rooms()) session.listedRooms_.push_back(FromWire(room));
    if (session.listedRooms_.size() > kMaxListEntries) session.OnFault("a list of rooms without end");
    if (packet.more()) return;
    session.OnRequestNews({packet.request(), true});
    Tell(session.callbacks.onRoomList, packet.request(), std::exchange(session.listedRooms_, {}));
}

void EngineClientHandler::Handle_S_JOINED(Session& session, const wire::S_JOINED& packet) {
    if (packet.tick_period_ns() < 100'000 || packet.tick_period_ns() > 60'000'000'000) {
        session.OnFault("a tick period that is out of range");
        return;
    }
    session.tickPeriod_ = std::chrono::nanoseconds(packet.tick_period_ns());
    session.viewRadius_ = packet.view_radius();
    session.ChangeRoom(FromWire(packet.room()));
    session.OnRequestNews({packet.request(), true});
    Tell(session.callbacks.onJoined, packet.request(), FromWire(packet.room()));
}

void EngineClientHandler::Handle_S_DONE(Session& session, const wire::S_DONE& packet) {
    if (const auto changed = session.pendingLogins_.extract(packet.request())) session.OnLoginChanged(changed.mapped());
    session.OnRequestNews({packet.request(), true});
    Tell(session.callbacks.onDone, packet.request());
}

void EngineClientHandler::Handle_S_REFUSED(Session& session, const wire::S_REFUSED& packet) {
    session.OnRequestNews({packet.request(), true});
    session.Refuse(packet.request(), FromWire(packet.reason()), packet.text());
}

void EngineClientHandler::Handle_S_REPLY(Session& session, const wire::S_REPLY& packet) {
    const auto call = session.openCalls_.extract(packet.request());
    if (!call) {
        session.OnFault("a reply to no call");
        return;
    }
    session.OnRequestNews({packet.request(), true});
    Tell(call.mapped(), packet.body());
}

void EngineClientHandler::Handle_S_CHARACTERS(Session& session, const wire::S_CHARACTERS& packet) {
    session.OnRequestNews({packet.request(), true});
    Tell(session.callbacks.onCharacters, packet.request(), NamedPlayersOf(packet.characters()));
}

void EngineClientHandler::Handle_S_PARTY(Session& session, const wire::S_PARTY& packet) {
    session.ChangePartyTo({NamedPlayersOf(packet.members()), NamedPlayersOf(packet.invited_by()), packet.queue()});
}

void EngineClientHandler::Handle_S_LEFT(Session& session, const wire::S_LEFT& packet) {
    session.ChangeRoom(std::nullopt);
    Tell(session.callbacks.onLeftRoom, packet.text());
}

void EngineClientHandler::Handle_S_WALLS(Session& session, const wire::S_WALLS& packet) {
    for (const wire::Wall& wall : packet.walls()) {
        session.walls_.push_back({{wall.is_box() ? Shape::Kind::Box : Shape::Kind::Circle,
                                   {wall.x(), wall.y()},
                                   {wall.heading_x(), wall.heading_y()},
                                   {wall.half_x(), wall.half_y()}},
                                  static_cast<std::uint8_t>(wall.layer())});
    }
    if (session.walls_.size() > kMaxListEntries) session.OnFault("a list of walls without end");
    if (!packet.more()) session.OnWalls(std::exchange(session.walls_, {}), packet.skin());
}

void EngineClientHandler::Handle_S_GROUND(Session& session, const wire::S_GROUND& packet) {
    const auto spanOf = [](const google::protobuf::RepeatedField<float>& list) {
        return list.empty() ? std::span<const float>() : std::span(list.data(), list.size());
    };
    session.OnGround({packet.clearance(), spanOf(packet.floors()), spanOf(packet.ledges()), !packet.more()});
}

void EngineClientHandler::Handle_S_SNAPSHOT(Session& session, const wire::S_SNAPSHOT& packet) {
    session.entered_.clear();
    const auto noteEntered = [&session](const Thing& thing) { session.entered_.push_back(&thing); };
    const char* fault = session.room_ ? session.world_.Apply(packet, noteEntered, session.callbacks.onThingLeft)
                                      : "a snapshot outside a room";
    if (fault) {
        session.OnFault(fault);
        return;
    }
    session.FinishSnapshot(packet.has_own_step() ? &packet.own_step() : nullptr);
}

void EngineClientHandler::Handle_S_PACKED_SNAPSHOT(Session& session, const wire::S_PACKED_SNAPSHOT& packet) {
    session.snapshots_->OnSessionSnapshot(packet);
}

void EngineClientHandler::Handle_S_WAIT(Session& session, const wire::S_WAIT& packet) {
    session.snapshots_->OnWait(packet.tick());
}

void EngineClientHandler::Handle_S_ROWS(Session& session, const wire::S_ROWS& packet) {
    if (session.snapshots_->skipsThings) return;
    const char* fault = session.room_ ? session.world_.Apply(packet, session.callbacks.onRows) : "rows outside a room";
    if (fault) session.OnFault(fault);
}

void EngineClientHandler::Handle_S_EVENT(Session& session, const wire::S_EVENT& packet) {
    const std::vector<RecordType>& types = session.world_.GetSchema().events;
    std::vector<std::int32_t> numbers(packet.numbers().begin(), packet.numbers().end());
    const std::vector<std::string> texts(packet.texts().begin(), packet.texts().end());
    const std::optional<Record> event =
        packet.type() < types.size() ? Record::Take(types[packet.type()], numbers, texts) : std::nullopt;
    if (!event) {
        session.OnFault("an event that does not fit the schema");
        return;
    }
    ClearPassedIds(*event->type, numbers, session.snapshots_->Reader());
    Tell(session.callbacks.onEvent, *event);
}

void EngineClientHandler::Handle_S_CHAT(Session& session, const wire::S_CHAT& packet) {
    Tell(session.callbacks.onChat,
         ChatLine{static_cast<ChatScope>(packet.scope()), packet.text(), packet.from_id(), packet.from(), packet.to()});
}

}  // namespace tickroom
