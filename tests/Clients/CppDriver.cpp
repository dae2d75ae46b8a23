// The C++ client's driver, whose commands are in README.md.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <iostream>
#include <mutex>
#include <optional>
#include <sstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "GameServer/Game/Dash.h"
#include "State.h"
#include "Tools/Client/Client.h"

namespace {

using namespace tickroom;

template <typename... Values>
void Print(fmt::format_string<Values...> format, Values&&... values) {
    std::puts(fmt::format(format, std::forward<Values>(values)...).c_str());
    std::fflush(stdout);
}

template <typename T = std::string>
T Next(std::istream& words) {
    T word{};
    words >> word;
    return word;
}

class Driver {
public:
    Driver() {
        ClientCallbacks& on = client_.callbacks;
        on.onWelcome = [this] { Print("welcome {}", client_.Name()); };
        on.onReconnecting = [](const std::string&) { Print("reconnecting"); };
        on.onDisconnected = [](Reason reason, const std::string&) {
            Print("disconnected {}", static_cast<int>(reason));
        };
        on.onJoined = [](std::uint32_t, const RoomInfo& room) { Print("joined {} {}", room.id, room.type); };
        on.onRefused = [](std::uint32_t, Reason reason, const std::string& text) { PrintRefusal(reason, text); };
        on.onThingEntered = [](const Thing& thing) { Print("entered {} {}", thing.id, thing.Kind()); };
        on.onThingLeft = [](const Thing& thing) { Print("left {}", thing.id); };
        on.onRows = [](const Thing& thing, const std::string& name) { Print("rows {} {}", thing.id, name); };
        on.onChat = [](const ChatLine& line) { Print("chat {} {}", line.from, line.text); };
        on.onParty = [](const PartyInfo& party) { Print("party {} {}", party.members.size(), party.invitedBy.size()); };
        on.onSnapshot = [this] { worstCorrection_ = std::max(worstCorrection_, client_.LastCorrection()); };
        on.onEvent = [](const Record& event) {
            if (const auto hit = State::Events::Hit::Of(event)) Print("event Hit {}", hit->amount);
        };
        client_.Predict(StepFunction(sample::WalkOrDash), [this] {
            sample::DashInput input;
            input.set_dash(std::exchange(wantsDash_, false));
            return input;
        });
    }

    void Poll() { client_.Poll(); }

    void Obey(std::istringstream words) {
        const std::string command = Next(words);
        if (command == "connect") {
            Connect(words);
        } else if (command == "join") {
            client_.Join({Next(words)});
        } else if (command == "join-id") {
            client_.Join(RoomRequest::ById(Next(words)));
        } else if (command == "steer") {
            client_.Steer({Next<float>(words), Next<float>(words)}, 0);
        } else if (command == "dash") {
            wantsDash_ = true;
        } else if (command == "call") {
            Call(words);
        } else if (command == "say") {
            client_.Say(Next(words));
        } else if (command == "invite") {
            client_.ChangeParty(PartyAction::Invite, Next(words));
        } else if (command == "status") {
            Print("status {} {} {:d} {}", client_.GetWorld().Tick(), client_.GetWorld().Own().thing, client_.IsOnUdp(),
                  std::exchange(worstCorrection_, 0.0F));
        } else {
            Describe(command, client_.GetWorld().Find(Next<std::uint32_t>(words)), words);
        }
    }

private:
    static void PrintRefusal(Reason reason, const std::string& text) {
        Print("refused {} {}", static_cast<int>(reason), text);
    }

    void Connect(std::istream& words) {
        ClientOptions options{.useUdp = Next(words) == "udp"};
        options.server.port = Next<std::uint16_t>(words);
        options.login.name = Next(words);
        options.server.tlsAuthorityFile = Next(words);
        options.server.useTls = !options.server.tlsAuthorityFile.empty();
        if (options.server.useTls) options.server.host = "localhost";
        client_.Connect(options);
    }

    void Call(std::istream& words) {
        const std::string name = Next(words);
        const std::string hex = Next(words);
        std::string body;
        for (std::size_t at = 0; at + 1 < hex.size(); at += 2)
            body += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
        client_.CallByName(name, body, [](const Result<std::string>& reply) {
            if (!reply) {
                PrintRefusal(reply.reason, reply.error);
                return;
            }
            std::string bytes;
            for (const char byte : *reply) bytes += fmt::format("{:02x}", static_cast<unsigned char>(byte));
            Print("reply {}", bytes.empty() ? "-" : bytes);
        });
    }

    void Describe(const std::string& command, const Thing* thing, std::istream& words) const {
        if (command == "place") {
            const Vec2 at = thing ? client_.PlacementOf(*thing).position : Vec2{};
            Print("place {}", thing ? fmt::format("{} {}", at.x, at.y) : "none");
            return;
        }
        if (command == "typed" && thing) {
            PrintTyped(*thing);
            return;
        }
        const std::string name = Next(words);
        Record record = thing && command == "read" ? thing->Get(name) : Record();
        if (command == "row") {
            const auto index = Next<std::size_t>(words);
            if (thing && index < thing->Rows(name).size()) record = thing->Rows(name)[index].Fields();
        }
        const std::string field = Next(words);
        Print("value {} {} {}", record.Number(field), record.Integer(field), record.Text(field));
    }

    static void PrintTyped(const Thing& thing) {
        const State::Fame fame = State::Fame::Of(thing).value_or(State::Fame());
        std::vector<State::Stacks> stacks = State::Stacks::Of(thing);
        stacks.resize(2);
        Print("typed {:d} {} {} {} {} {} {}", State::Mana::Of(thing).has_value(), fame.rank, fame.points,
              State::Purse::Of(thing).value_or(State::Purse()).gold, stacks[1].count,
              State::Tallies::Of(thing)["wins"].value, State::Notes::Of(thing)[7].value);
    }

    Client client_;
    bool wantsDash_ = false;
    float worstCorrection_ = 0;
};

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): a crash is how the test learns of it
    std::mutex mutex;
    // Nothing stands for the end.
    std::deque<std::optional<std::string>> lines;
    std::thread reader([&] {
        for (std::string line; std::getline(std::cin, line);) {
            const std::lock_guard lock(mutex);
            lines.emplace_back(line);
        }
        const std::lock_guard lock(mutex);
        lines.emplace_back();
    });
    Driver driver;
    for (bool isOver = false; !isOver; std::this_thread::sleep_for(std::chrono::milliseconds(4))) {
        const std::lock_guard lock(mutex);
        for (const std::optional<std::string>& line : std::exchange(lines, {})) {
            isOver = !line;
            if (line) driver.Obey(std::istringstream(*line));
        }
        driver.Poll();
    }
    reader.join();
}
