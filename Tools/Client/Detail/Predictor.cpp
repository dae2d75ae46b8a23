#include "Tools/Client/Detail/Predictor.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

constexpr double kErrorHalfLifeSeconds = 0.08;

// The first plus so many times the second.
Spot Plus(const Spot& first, const Spot& second, float times = 1) {
    return {first.position + second.position * times, first.height + second.height * times};
}

float LengthOf(const Spot& offset) {
    return std::hypot(Length(offset.position), offset.height);
}

template <std::size_t kCorners>
void AppendShapes(std::vector<std::array<Spot, kCorners>>& shapes, std::span<const float> numbers) {
    if (numbers.size() % (3 * kCorners) != 0) throw Error("it ends in the middle of a shape");
    while (!numbers.empty()) {
        for (Spot& corner : shapes.emplace_back()) {
            corner = {{numbers[0], numbers[1]}, numbers[2]};
            numbers = numbers.subspan(3);
        }
    }
    if (shapes.size() > 4 * Ground::kMaxFloors) throw Error("it has no end");
}

}  // namespace

void Predictor::AddFunction(StepFunction step, std::function<PackedMessage()> makeInput) {
    GameFunction& entry = functions_[step.Name()];
    entry = {std::move(step), std::move(makeInput)};
}

void Predictor::Restart(Duration tickPeriod) {
    tickSeconds_ = static_cast<float>(ToSeconds(tickPeriod));
    walls_.reset();
    arriving_.reset();
    ground_.reset();
    functionName_.clear();
    own_ = {};
    state_ = {};
    pending_.clear();
    wasSteering_ = false;
    lastCorrection_ = 0;
}

void Predictor::SetWalls(std::vector<Wall> walls, float skin) {
    walls_ = std::make_unique<WalkMap>(std::move(walls), skin, ground_);
}

void Predictor::AddGround(const GroundPart& part) {
    if (!arriving_) arriving_ = std::make_unique<ArrivingGround>();
    AppendShapes(arriving_->floors, part.floors);
    AppendShapes(arriving_->ledges, part.ledges);
    if (!part.isLast) return;
    const std::unique_ptr<ArrivingGround> whole = std::move(arriving_);
    ground_ = std::make_shared<Ground>(std::move(whole->floors), std::move(whole->ledges), part.clearance);
    if (walls_) SetWalls(walls_->Walls(), walls_->Skin());
}

std::string Predictor::MakeGameInput() const {
    const auto found = functions_.find(functionName_);
    return found == functions_.end() || !found->second.makeInput ? "" : found->second.makeInput().bytes;
}

// A step that throws moves nothing on the server either.
void Predictor::Apply(const PendingInput& pending) {
    if (!IsSteering()) return;
    const Input& input = pending.input;
    Stride stride{spot_,        MoveOf(input.moveX, input.moveY),          AimOf(input.aim), input.buttons,
                  tickSeconds_, {own_.speed, own_.radius, own_.blockedBy}, *walls_};
    try {
        if (const auto found = functions_.find(functionName_); found != functions_.end()) {
            found->second.step.Step(stride, pending.gameInput, state_);
        } else {
            stride.Walk();
        }
    } catch (...) {
        return;
    }
    spot_ = stride.spot;
}

void Predictor::Step(const Input& input, std::string gameInput) {
    previous_ = spot_;
    if (pending_.size() == kMaxPending) return;
    pending_.push_back({input, std::move(gameInput)});
    Apply(pending_.back());
}

void Predictor::Reconcile(const OwnState& own, const OwnStep& step, std::uint32_t lastInput) {
    own_ = own;
    functionName_ = step.function;
    while (!pending_.empty() && pending_.front().input.sequence <= lastInput) pending_.pop_front();
    const Spot predicted = spot_;
    spot_ = {{own.x, own.y}, step.height};
    state_.bytes = step.state;
    for (const PendingInput& pending : pending_) Apply(pending);

    const Spot correction = Plus(spot_, predicted, -1);
    const Spot error = Plus(error_, correction, -1);
    const bool glides = wasSteering_ && LengthOf(error) <= options_.snapDistance;
    lastCorrection_ = wasSteering_ ? LengthOf(correction) : 0;
    previous_ = glides ? Plus(previous_, correction) : spot_;
    error_ = glides ? error : Spot{};
    wasSteering_ = IsSteering();
}

void Predictor::Advance(TimePoint now, float share) {
    error_ = Plus({}, error_, static_cast<float>(std::exp2(-ToSeconds(now - advancedAt_) / kErrorHalfLifeSeconds)));
    advancedAt_ = now;
    share_ = share;
}

Spot Predictor::Shown() const {
    return Plus(Plus(previous_, Plus(spot_, previous_, -1), share_), error_);
}

}  // namespace tickroom::detail
