#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Physics/StepFunction.h"
#include "Tools/Client/ClientTransport.h"
#include "Tools/Client/Conversation.h"

namespace tickroom {

namespace detail {
class InputClock;
class Interpolator;
class Predictor;
class Reconnector;
}  // namespace detail

// Where a Client connects, who logs in, and how the client behaves.
struct ClientOptions {
    ServerAddress server;
    Login login;
    // Your client's own version. The server may refuse it, with the reason VersionMismatch.
    std::string gameVersion;
    // The least number of ticks by which other things are shown behind the newest snapshot.
    float interpolationTicks = 2;
    // A thing that moves further than this at once is shown to jump, and not to glide.
    float snapDistance = 400;
    // A server that has sent nothing for this long counts as lost.
    Duration silenceTimeout = std::chrono::seconds(15);
    // How long the client tries to resume after a drop or a restart of the server. Zero turns resuming off.
    Duration resumeTimeout = std::chrono::seconds(60);
    // A call that has had no answer for this long fails with TimedOut. Keep it above the server's call_timeout_s. Zero
    // for no limit.
    Duration callTimeout = std::chrono::seconds(30);
    // Whether inputs and snapshots move to the UDP lane, if the server offers it and the network lets it through.
    bool useUdp = true;
    // Whether other things are shown further behind, and inputs are sent earlier, when the network is uneven.
    bool adaptsToJitter = true;
};

// Where to draw a thing in this frame.
struct Placement {
    Vec2 position;
    float rotationDegrees = 0;
    float height = 0;
};

// Connects a game to a server or a cluster, and keeps what the player sees. The callbacks and the requests, such as
// Join, are in the base class, Conversation. docs/client.md teaches both.
//
// Call every function from the game's thread. None waits for the network, except the destructor: that takes up to 100
// ms, or as long as a name lookup that has begun. Callbacks run inside Poll. Only the refusal of a request that cannot
// be encoded runs inside that request. A callback may call any function but Poll, and must not throw.
class Client final : public Conversation {
public:
    // Uses the built-in transport, which is TCP and UDP on threads of its own.
    Client();
    explicit Client(std::unique_ptr<ClientTransport> transport);
    ~Client() override;

    // Ends any earlier connection. The next Poll begins the new one, and onWelcome or onDisconnected follows. Up to 256
    // requests may wait for the welcome. Each request gets one answer: if the connection ends first, that is an
    // onRefused with the reason ConnectionLost.
    void Connect(ClientOptions options);
    // Logs the player out, with no onDisconnected. The next Poll fails each open call. Other open requests get no
    // answer.
    void Disconnect();

    // Call this once in each frame. It runs the callbacks for what has arrived, and sends the inputs that are due.
    void Poll();

    // Sets the player's input, which holds until the next Steer. A move that is longer than 1 is cut to that length. A
    // button that is down for less than a tick is still sent.
    void Steer(Vec2 move, float aimDegrees, std::uint32_t buttons = 0);

    // Adds a step function. The client predicts with it in each room whose type has the same function. There, Poll
    // calls makeInput once for each input that it sends, to get the step function's input message.
    void Predict(StepFunction step, std::function<PackedMessage()> makeInput);
    // The step function's state after the last input, from which you can show a cooldown, for example.
    const StepState& PredictedState() const;
    // How far the avatar's position in the last snapshot was from the predicted one.
    float LastCorrection() const;

    // Where to draw the thing, as of the last Poll. The player's avatar is predicted, and other things are
    // interpolated.
    Placement PlacementOf(const Thing& thing) const;

    // The smoothed time to the server and back. It is zero until the server has answered the first ping.
    Duration RoundTrip() const { return roundTrip_; }
    // An estimate of the server's clock. It means nothing until RoundTrip has first been above zero.
    WallTime ServerTime() const;
    // By how many ticks other things are now shown behind the newest snapshot.
    float InterpolationTicks() const;

private:
    enum class State { Idle, Connected, Ending, Pausing };

    struct Hop;
    // The request is 0 for a frame that gets no answer.
    struct Waiting {
        SendBuffer frame;
        std::uint32_t request;
    };

    void Dial(const Endpoint& server, const Login& login, bool isWelcomeQuiet);
    void RefuseOpenRequests(std::uint32_t kept, const std::string& why);
    void SendNow(const SendBuffer& frame, std::uint32_t request);
    void TimeOutCalls();
    void ReceiveAll();
    void EndConnection();
    void SendDueInputs();
    void Lose(Reason reason, std::string text);

    void Transmit(const SendBuffer& frame) override;
    bool AdmitRequest(std::uint32_t request) override;
    void OnFault(std::string_view what) override;
    void OnGoodbye(Reason reason, const std::string& text) override { Lose(reason, text); }
    void OnRedirect(const Endpoint& server, const std::string& ticket) override;
    void OnRequestNews(const detail::RequestNews& news) override;
    void OnLoginChanged(const Login& login) override;
    void OnGround(const detail::GroundPart& part) override;
    void OnWelcome() override;
    void OnRoomChanged() override;
    void OnWalls(std::vector<Wall>&& walls, float skin) override;
    void OnSnapshot() override;
    void OnPong(const Pong& pong) override;

    const std::unique_ptr<ClientTransport> transport_;
    const std::unique_ptr<detail::Interpolator> interpolator_;
    const std::unique_ptr<detail::Predictor> predictor_;
    const std::unique_ptr<detail::InputClock> inputClock_;
    ClientOptions options_;

    // Connect and Disconnect take effect in Poll, so that a callback never clears the things that its caller is
    // reading.
    State state_ = State::Idle;
    std::optional<ClientOptions> wanted_;
    std::optional<std::pair<Reason, std::string>> loss_;
    std::unique_ptr<detail::Reconnector> reconnector_;
    std::unique_ptr<Hop> nextHop_;  // Set by a redirect, and while Pausing.
    bool isGreeting_ = false;

    // What waits for the welcome.
    std::vector<Waiting> waiting_;
    // The request in the frame that is about to be transmitted.
    std::uint32_t admittedRequest_ = 0;
    // The requests that a server has yet to answer.
    std::set<std::uint32_t> sentRequests_;
    std::uint32_t carriedRequest_ = 0;
    // When each open call was made, by request, and so the oldest first.
    std::map<std::uint32_t, TimePoint> callTimes_;
    // Requests that could neither be sent nor wait. The next Poll refuses them.
    std::vector<std::pair<std::uint32_t, Reason>> turnedAway_;

    TimePoint now_;
    TimePoint arrivedAt_;          // Of the last packet on the session.
    TimePoint snapshotArrivedAt_;  // Of the packet or the datagram in hand.
    TimePoint nextInputAt_;
    TimePoint nextPingAt_;
    Input steering_;
    std::uint32_t tappedButtons_ = 0;
    Duration roundTrip_{};
    Duration serverClockLead_{};
};

}  // namespace tickroom
