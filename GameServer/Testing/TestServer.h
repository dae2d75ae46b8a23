#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "GameServer/Host/HttpClient.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Scene/Scene.h"
#include "GameServer/Testing/TestPlayer.h"

namespace tickroom {

// A game's real server for its tests, with no socket, no thread and no waiting. Link tickroom::Testing. The server runs
// only inside the functions of this class and of TestPlayer. It runs on the caller's thread and on a clock of its own,
// so a test does the same each time. Its store is SQLite, in a temporary folder. It needs no particular test framework,
// and throws Error when it cannot do what it is asked.
class TestServer {
public:
    using SetUp = std::function<void(Server&)>;
    using Backend = std::function<void(const HttpClient::Request&, OnResult<HttpClient::Response> answer)>;

    // Starts a server with the function that the game gives to RunServer. The settings have the keys of the config
    // file: {{"assets_dir", "assets"}, {"tick_rate", "10"}}. The limits on the rate of a client's requests are off
    // unless they are given.
    explicit TestServer(SetUp setUp, const Options& settings = {});
    ~TestServer();
    TestServer(const TestServer&) = delete;
    TestServer& operator=(const TestServer&) = delete;

    // Logs in to the account of that name, which is made at first use and needs no password. The second name is that of
    // one of the account's other characters.
    TestPlayer Connect(const std::string& name, const std::string& character = {});
    // Connects, and enters a room of that type. Throws the Failure if the player is refused.
    TestPlayer Join(const std::string& name, const std::string& roomType, const Options& options = {});
    // Logs in as a client would: as a guest, with a password, or through the game's own Authenticator.
    Result<TestPlayer> LogIn(const Login& login);

    // Lets time pass, tick by tick at the server's tick_rate. Afterwards all that was sent has arrived, and all that
    // was to be saved is stored. Tick(0) does only that.
    void Tick(int count = 1);
    void Advance(Duration time);
    // Lets time pass until the condition holds. Returns false if it still does not hold after `limit`.
    [[nodiscard]] bool TickUntil(const std::function<bool()>& condition, Duration limit = std::chrono::minutes(1));

    // Waits for a function of the server that takes an OnResult<T>. `start` is given the callback to pass on, and time
    // passes until that has its result. Name T unless the result is a Result<>.
    //
    //     test.Await([&](auto done) { test.GetServer().PostToPlayer(ann.Id(), gift, done); })
    template <typename T = std::monostate, typename Start>
    Result<T> Await(Start start) {
        const auto answer = std::make_shared<std::optional<Result<T>>>();
        start(OnResult<T>([answer](Result<T> result) { answer->emplace(std::move(result)); }));
        AwaitAnswer([&] { return answer->has_value(); });
        return answer->value();
    }

    // Stands in for whatever Server::Http would reach. The function answers at once, later or never. Requests that are
    // made before there is one wait for it.
    void AnswerHttp(Backend backend);
    // Asks a route of the admin port, as an operator would: Admin("POST", "/game/gift", R"({"to": "Ann"})").
    HttpClient::Response Admin(const std::string& method, const std::string& target, const std::string& body = {});

    // Stops the server and starts another on the same store. It returns once the players have resumed. Give a function
    // to start another version of the game.
    void Restart(SetUp next = {});
    // The same, but as after a power cut: whatever had not been saved is lost.
    void Crash(SetUp next = {});

    // The scene of an open room, and a player's object in it, to arrange a test or to check what no client sees. A
    // replay has no record of what is changed through them.
    Scene& SceneOf(const std::string& roomId);
    GameObject AvatarOf(const TestPlayer& player);

    // The server itself. A restart or a crash replaces it, so do not keep the reference across one.
    Server& GetServer();
    // These three cover all restarts. Errors gives the log's lines of the level error, such as that for a script which
    // threw. Count gives one of the engine's counters, such as "calls.failed".
    std::string Log() const;
    std::vector<std::string> Errors() const;
    std::uint64_t Count(std::string_view counter) const;

private:
    void AwaitAnswer(const std::function<bool()>& isAnswered);

    const std::unique_ptr<detail::TestRig> rig_;
};

}  // namespace tickroom
