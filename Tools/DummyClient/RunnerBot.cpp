#include "Tools/DummyClient/RunnerBot.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "Tools/DummyClient/Tally.h"

namespace tickroom {
namespace {

// A welcome does not say whether the player is still in a room. If they are, the room says so well within this time.
constexpr Duration kRoomWait = std::chrono::seconds(3);

}  // namespace

RunnerBot::RunnerBot(const BotContext& context, Plan plan)
    : PlayerBot(context),
      plan_(std::move(plan)),
      random_(static_cast<std::uint32_t>(context.index * 7919 + 1)),
      madeAt_(Now()),
      stageSince_(madeAt_) {
    if (plan_.meanStay > Duration::zero()) {
        random_.discard(2);  // Its first numbers follow its seed closely.
        stay_ = plan_.meanStay * static_cast<int>(random_() % 200) / 100;
    }
    callbacks.onWelcome = [this] {
        if (plan_.lostRoom.empty()) Join(plan_.room);
    };
    callbacks.onRefused = [this](std::uint32_t request, Reason, const std::string& text) {
        // Request 0 is a move that the server began. A portal may lead nowhere just now, and the room of a bot that
        // resumes may have died with its server.
        if (request != 0 || (!Room() && !plan_.resumes)) Fail("refused: " + text);
    };
    callbacks.onLeftRoom = [this](const std::string& text) {
        if (stage_ == Stage::Leaving) SendQuit();
        stage_ == Stage::Leaving ? Finish() : Fail("put out of the room: " + text);
    };
}

void RunnerBot::OnConnected() {
    Begin(Stage::Joining);
    PlayerBot::OnConnected();
}

void RunnerBot::OnGoodbye(Reason reason, const std::string& text) {
    ResumeOrFail(reason, reason == Reason::Shutdown || reason == Reason::Busy ? text : "sent away: " + text);
}

void RunnerBot::OnLost(const std::string& why) {
    ResumeOrFail(Reason::ConnectionLost, why);
}

void RunnerBot::ResumeOrFail(Reason reason, const std::string& error) {
    if (!plan_.resumes || stage_ > Stage::Playing || !Resume(reason)) Fail(error);
}

std::shared_ptr<PlayerBot> RunnerBot::MakeSuccessor() {
    if (Conversation::Id() != 0) plan_.lostAt = Now();
    if (Room()) plan_.lostRoom = Room()->id;
    return std::make_shared<RunnerBot>(Context(), plan_);
}

TimePoint RunnerBot::Act(TimePoint due) {
    const TimePoint tooOld = Now() - kPatience;
    if (!unanswered_.empty() && unanswered_.front().due < tooOld) Fail("an input was never acknowledged");
    if (stage_ == Stage::Joining && stageSince_ < tooOld) Fail("no answer to joining");
    if (stage_ == Stage::Leaving && stageSince_ < tooOld) Fail("no answer to leaving");
    if (stage_ == Stage::Joining) JoinAnewIfRoomIsGone();
    if (stage_ != Stage::Playing) return due + std::chrono::milliseconds(50);
    if (due - stageSince_ > stay_) {
        SendQuit();
        HandOver(Context().makeBot(Context()), Duration::zero());
        return due + TickPeriod();
    }
    // A pong tells of the tick of the bot's own room, so a few bots in each are enough.
    if (Index() % 10 == 0 && due >= nextPingAt_) {
        nextPingAt_ = due + std::chrono::seconds(1);
        SendPing(0);
    }
    Run(due);
    return due + TickPeriod();
}

// A crash loses each room that has not been saved yet, and its players resume outside a room.
void RunnerBot::JoinAnewIfRoomIsGone() {
    if (plan_.lostRoom.empty() || Conversation::Id() == 0 || Room() || hasJoinedAnew_) return;
    if (!outsideSince_) outsideSince_ = Now();
    if (Now() - *outsideSince_ < kRoomWait) return;
    hasJoinedAnew_ = true;
    Begin(Stage::Joining);
    Join(plan_.room);
}

void RunnerBot::Run(TimePoint due) {
    const bool isStanding = input_.moveX == 0 && input_.moveY == 0;
    const Vec2 place{GetWorld().Own().x, GetWorld().Own().y};
    const bool hasStrayed = plan_.leash > 0 && Dot(place, place) > plan_.leash * plan_.leash &&
                            Dot(place, {static_cast<float>(input_.moveX), static_cast<float>(input_.moveY)}) >= 0;
    if (isStanding || hasStrayed || static_cast<double>(random_() % 1000) < 1000 * ToSeconds(TickPeriod())) {
        input_.aim = static_cast<std::uint32_t>(random_() % (360 * Input::kAimPerDegree));
        const Vec2 heading = Heading(static_cast<float>(input_.aim) / Input::kAimPerDegree);
        const Vec2 move = (hasStrayed ? Normalized(Vec2{} - place) : heading) * Input::kFullMove;
        input_.moveX = static_cast<std::int32_t>(std::lround(move.x));
        input_.moveY = static_cast<std::int32_t>(std::lround(move.y));
    }
    input_.viewTick = GetWorld().Tick();
    unanswered_.push_back({SendInput(input_), due});
}

void RunnerBot::OnSnapshot() {
    const ReplicatedWorld& world = GetWorld();
    CountSnapshot(world.Things().size());
    if (keepsThings_ && !world.Find(world.Own().thing)) Fail("a snapshot without the player's own object");
    if (stage_ == Stage::Joining) {
        Begin(Stage::Playing);
        BeginPlaying();
        Tally& tally = Context().tally;
        if (plan_.lostRoom.empty()) {
            if (tally.IsInWindow(madeAt_)) tally.joinTime.Record(Now() - madeAt_);
        } else {
            tally.resumed += Room()->id == plan_.lostRoom ? 1 : 0;
            tally.longestOutage = std::max(tally.longestOutage, Now() - plan_.lostAt);
        }
    }
    for (; !unanswered_.empty() && unanswered_.front().sequence <= world.LastInput(); unanswered_.pop_front()) {
        RecordAnswer(unanswered_.front().due);
    }
    LeaveIfAnswered();
}

void RunnerBot::OnPong(const Pong& pong) {
    Context().tally.recentServerTick = std::max(Context().tally.recentServerTick, pong.tickCost);
}

void RunnerBot::WindDown() {
    stage_ == Stage::Playing ? Begin(Stage::Collecting) : Finish();
    LeaveIfAnswered();
}

void RunnerBot::LeaveIfAnswered() {
    if (stage_ != Stage::Collecting || !unanswered_.empty()) return;
    Begin(Stage::Leaving);
    Leave();
}

void RunnerBot::Begin(Stage stage) {
    stage_ = stage;
    stageSince_ = Now();
}

}  // namespace tickroom
