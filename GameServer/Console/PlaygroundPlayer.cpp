#include "GameServer/Console/PlaygroundPlayer.h"

#include <fmt/format.h>
#include <cstdint>
#include <string>
#include <utility>

#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

std::string RecordAsText(const Record& record) {
    ConsoleJson fields = ConsoleJson::object();
    for (const RecordType::Field& field : record.type->fields) {
        if (field.kind == RecordType::Field::Kind::Text) {
            fields[field.name] = record.Text(field.name);
        } else if (field.restOf == 0) {
            fields[field.name] =
                field.step == 1 ? ConsoleJson(record.Integer(field.name)) : ConsoleJson(record.Number(field.name));
        }
    }
    return JsonText(fields);
}

}  // namespace

PlaygroundPlayer::PlaygroundPlayer(const Clock& clock, const GameMessages& messages, ClientOptions options)
    : clock_(clock), messages_(messages), syncedAt_(clock.Now()) {
    ClientCallbacks& on = client_.callbacks;
    on.onWelcome = [this] {
        state_ = "connected";
        Note("info", "connected", "as " + client_.Name());
    };
    on.onDisconnected = [this](Reason, const std::string& text) {
        state_ = "gone";
        Note("error", "disconnected", text);
    };
    on.onJoined = [this](std::uint32_t, const RoomInfo& room) {
        Note("info", "joined", fmt::format("{} {}", room.type, room.id));
    };
    on.onLeftRoom = [this](const std::string& text) { Note("info", "left the room", text); };
    on.onRefused = [this](std::uint32_t, Reason, const std::string& text) { Note("error", "refused", text); };
    on.onChat = [this](const ChatLine& line) { Note("chat", line.from, line.text); };
    on.onEvent = [this](const Record& event) { Note("event", event.type->name, RecordAsText(event)); };
    on.onPacket = [this](std::uint16_t id, ConstBytes body) {
        Note("packet", messages_.NameOfPacket(id), messages_.PacketAsText(id, body));
    };
    client_.Connect(std::move(options));
}

void PlaygroundPlayer::Poll() {
    if (TimeSinceSync() > kSteeringTime) client_.Steer({}, 0);
    client_.Poll();
}

ConsoleJson PlaygroundPlayer::Sync(const ConsoleJson& body) {
    syncedAt_ = clock_.Now();
    client_.Steer({body.value("move_x", 0.0F), body.value("move_y", 0.0F)}, body.value("aim", 0.0F),
                  body.value("buttons", std::uint32_t{0}));
    const auto after = body.value("after", std::uint64_t{0});
    ConsoleJson news = ConsoleJson::array();
    for (const ConsoleJson& event : events_) {
        if (event["n"].get<std::uint64_t>() > after) news.push_back(event);
    }
    return {{"state", state_},
            {"id", std::to_string(client_.Id())},
            {"name", client_.Name()},
            {"room", client_.Room() ? ConsoleJson(client_.Room()->id) : ConsoleJson()},
            {"events", std::move(news)}};
}

void PlaygroundPlayer::Join(const ConsoleJson& body) {
    if (body.contains("room")) {
        client_.Join(RoomRequest::ById(body["room"].get<std::string>()));
    } else {
        client_.Join({.type = body.at("type").get<std::string>(), .options = body.value("options", Options())});
    }
}

void PlaygroundPlayer::Send(const ConsoleJson& body) {
    const auto name = body.at("packet").get<std::string>();
    const ConsoleJson fields = body.value("fields", ConsoleJson::object());
    client_.SendPacket(messages_.EncodePacket(name, fields));
    Note("sent", name, JsonText(fields));
}

void PlaygroundPlayer::Call(const ConsoleJson& body) {
    const auto name = body.at("call").get<std::string>();
    const ConsoleJson fields = body.value("fields", ConsoleJson::object());
    const std::string request = messages_.EncodeRequest(name, fields);
    Note("sent", name, JsonText(fields));
    client_.CallByName(name, request, [this, name](const Result<std::string>& reply) {
        if (reply) {
            Note("reply", name, messages_.ReplyAsText(name, *reply));
        } else {
            Note("error", name, reply.error);
        }
    });
}

void PlaygroundPlayer::Note(const char* kind, const std::string& name, const std::string& text) {
    if (events_.size() == kMaxEvents) events_.pop_front();
    events_.push_back({{"n", ++lastEvent_}, {"kind", kind}, {"name", name}, {"text", FitUtf8(text, kMaxEventBytes)}});
}

}  // namespace tickroom::detail
