#include "Tools/Client/Client.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ServerCore/Base/Error.h"
#include "Tools/Client/Detail/InputClock.h"
#include "Tools/Client/Detail/Interpolator.h"
#include "Tools/Client/Detail/Predictor.h"
#include "Tools/Client/Detail/SocketTransport.h"
#include "Tools/Client/Reconnector.h"
#include "Tools/Client/SnapshotReceiver.h"

namespace tickroom {
namespace {

using std::chrono::microseconds;

constexpr Duration kPingPeriod = std::chrono::seconds(1);
// After a longer frame the rest are not sent: the server would not apply them.
constexpr int kMaxInputsAtOnce = 8;
constexpr std::size_t kMaxWaitingRequests = 256;
constexpr const char* kNoConnection = "there is no connection";

class TransportCarrier final : public detail::LaneCarrier {
public:
    // Throws Error if there is no cipher.
    TransportCarrier(ClientTransport& transport, std::uint16_t connectionsPort)
        : transport_(transport), connectionsPort_(connectionsPort) {}

    TimePoint Now() const override { return transport_.Now(); }
    void Open(std::uint16_t port) override { transport_.OpenDatagrams(port == 0 ? connectionsPort_ : port); }
    void Send(ConstBytes datagram) override { transport_.SendDatagram(datagram); }
    detail::LaneCipher& Cipher() override { return *cipher_; }

private:
    ClientTransport& transport_;
    const std::uint16_t connectionsPort_;
    const std::unique_ptr<detail::LaneCipher> cipher_ = detail::MakeClientsLaneCipher();
};

// Null for no lane. An OpenSSL that is held to FIPS has no ChaCha20, and can still play on the session.
std::unique_ptr<detail::LaneCarrier> MakeCarrier(ClientTransport& transport, std::uint16_t connectionsPort) {
    try {
        return transport.HasDatagrams() ? std::make_unique<TransportCarrier>(transport, connectionsPort) : nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

}  // namespace

// The next connection, and when to make it.
struct Client::Hop {
    detail::Reconnector::Attempt attempt;
    TimePoint at;
};

Client::Client() : Client(detail::MakeSocketTransport()) {}

Client::Client(std::unique_ptr<ClientTransport> transport)
    : transport_(std::move(transport)),
      interpolator_(std::make_unique<detail::Interpolator>(options_)),
      predictor_(std::make_unique<detail::Predictor>(options_)),
      inputClock_(std::make_unique<detail::InputClock>()) {}

Client::~Client() {
    Disconnect();
}

void Client::Connect(ClientOptions options) {
    Disconnect();
    wanted_ = std::move(options);
}

void Client::Disconnect() {
    if (state_ == State::Connected && Id() != 0) SendQuit();
    transport_->Close();
    if (state_ != State::Idle) state_ = State::Ending;
    wanted_.reset();
    loss_.reset();
    nextHop_.reset();
    waiting_.clear();
    sentRequests_.clear();
    for (const auto& [request, madeAt] : std::exchange(callTimes_, {})) {
        turnedAway_.emplace_back(request, Reason::ConnectionLost);
    }
    std::erase_if(openCalls_, [](const auto& call) { return !call.second; });
}

void Client::Lose(Reason reason, std::string text) {
    if (state_ != State::Connected) return;
    transport_->Close();
    state_ = State::Ending;
    loss_.emplace(reason, std::move(text));
}

void Client::OnFault(std::string_view what) {
    Lose(Reason::Unknown, std::string("the server sent ").append(what));
}

void Client::Transmit(const SendBuffer& frame) {
    const std::uint32_t request = std::exchange(admittedRequest_, 0);
    if (isGreeting_) {
        transport_->Send(frame);
    } else if (state_ == State::Connected && Id() != 0) {
        // The first ping, which follows the welcome at once, takes along what has waited.
        for (const Waiting& earlier : std::exchange(waiting_, {})) SendNow(earlier.frame, earlier.request);
        SendNow(frame, request);
    } else if (wanted_ || state_ != State::Idle) {
        waiting_.push_back({frame, request});
    }
}

void Client::SendNow(const SendBuffer& frame, std::uint32_t request) {
    transport_->Send(frame);
    if (request != 0) sentRequests_.insert(request);
}

bool Client::AdmitRequest(std::uint32_t request) {
    const bool isWelcomed = state_ == State::Connected && Id() != 0;
    const bool isOffline = !wanted_ && (state_ == State::Idle || (state_ == State::Ending && !loss_ && !nextHop_));
    if (isOffline) {
        if (request != 0) turnedAway_.emplace_back(request, Reason::ConnectionLost);
        return false;
    }
    if (!isWelcomed && waiting_.size() >= kMaxWaitingRequests) {
        turnedAway_.emplace_back(request, Reason::Busy);
        return false;
    }
    admittedRequest_ = request;
    if (openCalls_.contains(request)) callTimes_[request] = transport_->Now();
    return true;
}

void Client::Poll() {
    now_ = transport_->Now();
    for (const auto& [request, reason] : std::exchange(turnedAway_, {})) {
        const char* why = reason == Reason::Busy ? "too many requests are waiting for the connection" : kNoConnection;
        Refuse(request, reason, why);
    }
    if (state_ == State::Connected) ReceiveAll();
    if (state_ == State::Ending) EndConnection();
    TimeOutCalls();
    if (wanted_) {
        options_ = *std::exchange(wanted_, {});
        const Endpoint server{options_.server.host, options_.server.port};
        reconnector_ = std::make_unique<detail::Reconnector>(server, options_.login, options_.resumeTimeout);
        Dial(server, options_.login, false);
    } else if (state_ == State::Pausing && now_ >= nextHop_->at) {
        const std::unique_ptr<Hop> hop = std::move(nextHop_);
        Dial(hop->attempt.server, hop->attempt.login, hop->attempt.isWelcomeQuiet);
    }
    if (state_ != State::Connected || Id() == 0) return;
    if (now_ >= nextPingAt_) {
        nextPingAt_ = now_ + kPingPeriod;
        SendPing(std::chrono::duration_cast<microseconds>(now_.time_since_epoch()).count());
    }
    if (GetWorld().Tick() != 0) SendDueInputs();
    if (state_ == State::Connected) snapshots_->Tend();
}

// After ReceiveAll, so that a reply which has waited for a long frame still counts.
void Client::TimeOutCalls() {
    const Duration limit = (wanted_ ? *wanted_ : options_).callTimeout;
    while (limit > Duration::zero() && !callTimes_.empty() && now_ - callTimes_.begin()->second >= limit) {
        const std::uint32_t request = callTimes_.extract(callTimes_.begin()).key();
        if (std::erase_if(waiting_, [&](const Waiting& waiting) { return waiting.request == request; }) != 0) {
            Refuse(request, Reason::TimedOut, "there was no connection in time, so the call was not sent");
        } else {
            AbandonCall(request, Failure("the server has not answered in time", Reason::TimedOut));
        }
    }
}

void Client::Dial(const Endpoint& server, const Login& login, bool isWelcomeQuiet) {
    state_ = State::Connected;
    arrivedAt_ = nextPingAt_ = now_;
    KeepWelcomeQuiet(isWelcomeQuiet);
    transport_->Open({server.host, server.port, options_.server.useTls, options_.server.tlsAuthorityFile});
    snapshots_->carrier = options_.useUdp ? MakeCarrier(*transport_, server.port) : nullptr;
    isGreeting_ = true;
    SendHello(login, options_.gameVersion);
    isGreeting_ = false;
}

void Client::OnRedirect(const Endpoint& server, const std::string& ticket) {
    const std::optional<detail::Reconnector::Attempt> attempt = reconnector_->OnRedirect(server, ticket);
    if (!attempt) {
        Lose(Reason::Busy, "the servers keep sending this client on");
        return;
    }
    transport_->Close();
    state_ = State::Ending;
    nextHop_ = std::make_unique<Hop>(Hop{*attempt, now_});
}

void Client::OnRequestNews(const detail::RequestNews& news) {
    if (news.isAnswered) {
        sentRequests_.erase(news.request);
        callTimes_.erase(news.request);
    } else {
        carriedRequest_ = news.request;
    }
}

void Client::OnLoginChanged(const Login& login) {
    reconnector_->ChangeLogin(login);
}

void Client::OnWelcome() {
    reconnector_->OnWelcome(ResumeToken(), KnownServers());
}

void Client::ReceiveAll() {
    const std::optional<std::string> ended =
        transport_->Drain([this](std::uint16_t id, ConstBytes body, TimePoint arrived) {
            arrivedAt_ = snapshotArrivedAt_ = arrived;
            if (state_ == State::Connected) Receive(id, body);
        });
    transport_->DrainDatagrams([this](ConstBytes datagram, TimePoint arrived) {
        snapshotArrivedAt_ = arrived;
        if (state_ == State::Connected) snapshots_->OnDatagram(datagram);
    });
    if (ended && state_ == State::Connected) snapshots_->StopWaiting();
    if (ended) Lose(Reason::ConnectionLost, *ended);
    // A game that has not polled has sent no ping to be answered.
    if (now_ > nextPingAt_ + kPingPeriod && Id() != 0) arrivedAt_ = std::max(arrivedAt_, now_ - kPingPeriod);
    // While snapshots come as datagrams, only pongs show that the session is still there.
    const Duration patience = IsOnUdp() ? std::max(options_.silenceTimeout, 3 * kPingPeriod) : options_.silenceTimeout;
    if (now_ - arrivedAt_ > patience) Lose(Reason::ConnectionLost, "the server has stopped answering");
}

// The callbacks come last, since they may connect or disconnect.
void Client::EndConnection() {
    roundTrip_ = {};
    ForgetConnection();
    const std::optional<std::pair<Reason, std::string>> loss = std::exchange(loss_, {});
    const bool wasResuming = reconnector_->IsResuming();
    if (const auto attempt = loss ? reconnector_->OnLoss(loss->first, now_) : std::nullopt)
        nextHop_ = std::make_unique<Hop>(Hop{*attempt, now_ + attempt->pause});
    const bool goesOn = nextHop_ != nullptr;
    state_ = goesOn ? State::Pausing : State::Idle;
    if (!loss) {
        RefuseOpenRequests(carriedRequest_, "the player has moved to another server");
        return;
    }
    if (!goesOn) {
        for (const Waiting& waiting : std::exchange(waiting_, {})) {
            if (waiting.request != 0) sentRequests_.insert(waiting.request);
        }
    }
    RefuseOpenRequests(0, loss->second);
    if (!goesOn && callbacks.onDisconnected) callbacks.onDisconnected(loss->first, loss->second);
    if (goesOn && nextHop_ && !wasResuming && callbacks.onReconnecting) callbacks.onReconnecting(loss->second);
}

void Client::RefuseOpenRequests(std::uint32_t kept, const std::string& why) {
    for (const std::uint32_t request : std::vector(sentRequests_.begin(), sentRequests_.end())) {
        // A callback that disconnects empties the set.
        if (request == kept || sentRequests_.erase(request) == 0) continue;
        callTimes_.erase(request);
        Refuse(request, Reason::ConnectionLost, why);
    }
}

void Client::Steer(Vec2 move, float aimDegrees, std::uint32_t buttons) {
    if (!IsFinite(move)) move = {};
    if (Dot(move, move) > 1) move = Normalized(move);
    steering_.moveX = static_cast<std::int32_t>(std::lround(move.x * Input::kFullMove));
    steering_.moveY = static_cast<std::int32_t>(std::lround(move.y * Input::kFullMove));
    if (std::isfinite(aimDegrees)) {
        steering_.aim =
            static_cast<std::uint32_t>(std::lround((std::fmod(aimDegrees, 360.0F) + 360) * Input::kAimPerDegree)) %
            (360 * Input::kAimPerDegree);
    }
    steering_.buttons = buttons;
    tappedButtons_ |= buttons;
}

void Client::SendDueInputs() {
    interpolator_->Advance(now_, TickPeriod());
    nextInputAt_ = std::max(nextInputAt_, now_ - TickPeriod() * (kMaxInputsAtOnce - 1));
    for (; nextInputAt_ <= now_; nextInputAt_ += TickPeriod()) {
        Input input = steering_;
        input.buttons |= std::exchange(tappedButtons_, 0);
        const double shown = interpolator_->ShownTick();
        input.viewTick = static_cast<std::uint32_t>(shown);
        input.viewFraction = static_cast<std::uint32_t>((shown - input.viewTick) * Input::kViewFractions);
        std::string gameInput = predictor_->MakeGameInput();
        // That function is the game's, and may have disconnected.
        if (state_ != State::Connected) return;
        input.sequence = SendInput(input, gameInput);
        inputClock_->NoteInputSent(now_);
        predictor_->Step(input, std::move(gameInput));
    }
    predictor_->Advance(now_, static_cast<float>(1 - ToSeconds(nextInputAt_ - now_) / ToSeconds(TickPeriod())));
}

void Client::Predict(StepFunction step, std::function<PackedMessage()> makeInput) {
    predictor_->AddFunction(std::move(step), std::move(makeInput));
}

const StepState& Client::PredictedState() const {
    return predictor_->State();
}

float Client::LastCorrection() const {
    return predictor_->LastCorrection();
}

// A height that no step changes is one that the server's scripts move, and is shown as another thing's is.
Placement Client::PlacementOf(const Thing& thing) const {
    const Placement interpolated = interpolator_->PlacementOf(thing);
    if (thing.id != GetWorld().Own().thing || !predictor_->IsSteering()) return interpolated;
    const Spot shown = predictor_->Shown();
    return {shown.position, detail::AimOf(steering_.aim), ownStep_ ? shown.height : interpolated.height};
}

WallTime Client::ServerTime() const {
    return WallTime(
        std::chrono::duration_cast<WallTime::duration>(transport_->Now().time_since_epoch() + serverClockLead_));
}

float Client::InterpolationTicks() const {
    return static_cast<float>(interpolator_->DelayTicks());
}

void Client::OnRoomChanged() {
    *inputClock_ = {};
    interpolator_->Clear();
    predictor_->Restart(TickPeriod());
}

void Client::OnWalls(std::vector<Wall>&& walls, float skin) {
    try {
        predictor_->SetWalls(std::move(walls), skin);
    } catch (const Error& error) {
        OnFault(std::string("a bad wall: ") + error.what());
    }
}

void Client::OnGround(const detail::GroundPart& part) {
    try {
        predictor_->AddGround(part);
    } catch (const Error& error) {
        OnFault(std::string("bad ground: ") + error.what());
    }
}

void Client::OnSnapshot() {
    if (interpolator_->IsEmpty()) nextInputAt_ = now_;
    if (options_.adaptsToJitter)
        nextInputAt_ += inputClock_->NoteSnapshot(snapshotArrivedAt_, roundTrip_, TickPeriod());
    interpolator_->Add(GetWorld(), snapshotArrivedAt_, TickPeriod());
    predictor_->Reconcile(GetWorld().Own(), ownStep_.value_or(detail::OwnStep()), GetWorld().LastInput());
}

// A quick pong says most about the clocks, since it cannot have been lopsided by much.
void Client::OnPong(const Pong& pong) {
    const auto arrivedUs =
        static_cast<std::uint64_t>(std::chrono::duration_cast<microseconds>(arrivedAt_.time_since_epoch()).count());
    if (pong.clientTimeUs > arrivedUs) return;
    const Duration trip = std::max<Duration>(microseconds(arrivedUs - pong.clientTimeUs), microseconds(1));
    const bool isFirst = roundTrip_ == Duration::zero();
    if (isFirst || trip <= roundTrip_)
        serverClockLead_ = pong.serverTime.time_since_epoch() + trip / 2 - arrivedAt_.time_since_epoch();
    roundTrip_ = isFirst ? trip : roundTrip_ + (trip - roundTrip_) / 4;
}

}  // namespace tickroom
