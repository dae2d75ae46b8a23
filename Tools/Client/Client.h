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

struct ClientOptions {
    ServerAddress server;
    Login login;
    std::string gameVersion;
    // How far others are shown behind the newest snapshot, at the least.
    float interpolationTicks = 2;
    // A thing that moves further than this at once is shown to jump, and not to glide.
    float snapDistance = 400;
    // A server that has sent nothing for this long counts as lost.
    Duration silenceTimeout = std::chrono::seconds(15);
    // For how long it tries to come back after a drop or a restart of the server. Zero for not at all.
    Duration resumeTimeout = std::chrono::seconds(60);
    // A call that has had no answer for this long fails with TimedOut. Keep it above the server's call_timeout_s. Zero
    // for no limit.
    Duration callTimeout = std::chrono::seconds(30);
    // Whether inputs and snapshots move to UDP, if the server offers it and the network lets it through.
    bool useUdp = true;
    // Whether others are shown further behind, and inputs are sent earlier, when the network is uneven.
    bool adaptsToJitter = true;
};

// Where to draw a thing in this frame.
struct Placement {
    Vec2 position;
    float rotationDegrees = 0;
    float height = 0;
};

// A game's connection to a server, or to a cluster, whose redirects it follows. The game thread calls everything, and
// nothing makes it wait, but for the destructor during a name lookup. Callbacks come from Poll alone, and may call any
// function but Poll.
class Client final : public Conversation {
public:
    Client();
    explicit Client(std::unique_ptr<ClientTransport> transport);
    ~Client() override;

    // Requests that are made before the welcome wait for it. Each gets one answer: if the connection ends first, that
    // is an onRefused with the reason ConnectionLost. After Disconnect no answer comes, except that the next Poll fails
    // each call that was open.
    void Connect(ClientOptions options);
    void Disconnect();

    // Once in each frame: runs the callbacks for what has arrived, and sends the inputs that are due.
    void Poll();

    // What the player is doing, from now on. The move is cut to a length of 1. A button that is down for less than a
    // tick is still sent.
    void Steer(Vec2 move, float aimDegrees, std::uint32_t buttons = 0);

    // Tells the client of a step function, which it then predicts with in each room whose type has the same. It calls
    // makeInput from Poll, once for each input that it sends there, for the function's input message.
    void Predict(StepFunction step, std::function<PackedMessage()> makeInput);
    // The function's state after the last input, as for showing a cooldown.
    const StepState& PredictedState() const;
    // How far the last snapshot was from what had been predicted.
    float LastCorrection() const;

    // As of the last Poll: predicted for the player's own character, and interpolated for the rest.
    Placement PlacementOf(const Thing& thing) const;

    // Smoothed, and zero until the first pong.
    Duration RoundTrip() const { return roundTrip_; }
    WallTime ServerTime() const;
    // How far others are shown behind the newest snapshot now.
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

    // Connect and Disconnect take effect in Poll, so that a callback never pulls the world from under its caller.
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
