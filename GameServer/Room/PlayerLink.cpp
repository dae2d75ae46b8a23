#include "GameServer/Room/PlayerLink.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace tickroom::detail {
namespace {

std::size_t BytesHeldBy(const GameMessage& message) {
    return sizeof(ClientMessage) + message.type.size() + message.bytes.size();
}

}  // namespace

void PlayerLink::Send(const SendBuffer& frames) {
    Enqueue({&frames, 1});
    Flush();
}

bool PlayerLink::Post(const Input& input, std::string gameInput) {
    const std::lock_guard lock(mutex_);
    if (input.sequence <= lastPosted_) return true;
    lastPosted_ = input.sequence;
    inputs_.push_back({input, std::move(gameInput)});
    if (inputs_.size() <= kMaxWaitingInputs) return true;
    inputs_.erase(inputs_.begin());
    return false;
}

bool PlayerLink::PostCall(ClientMessage call) {
    const std::size_t sizeBytes = BytesHeldBy(call.message);
    const std::lock_guard lock(mutex_);
    if (messageBytes_ + sizeBytes > kMaxWaitingMessageBytes) return false;
    messageBytes_ += sizeBytes;
    messages_.push_back({std::move(call), raisedBarrier_});
    return true;
}

void PlayerLink::LiftBarriers(std::uint32_t upTo) {
    const std::lock_guard lock(mutex_);
    liftedBarrier_ = std::max(liftedBarrier_, upTo);
}

// The sender is whoever has the link now, who may have been a guest when a message was posted.
void PlayerLink::TakeDueMessages(PlayerId player, std::vector<ClientMessage>& messages) {
    auto next = messages_.begin();
    for (; next != messages_.end() && next->barrier <= liftedBarrier_; ++next) {
        messageBytes_ -= BytesHeldBy(next->sent.message);
        next->sent.message.player = player;
        messages.push_back(std::move(next->sent));
    }
    messages_.erase(messages_.begin(), next);
}

// Each tick pays for one step, so sending more inputs buys no speed.
std::uint32_t PlayerLink::Take(PlayerId player, std::vector<SteerMessage>& steers,
                               std::vector<ClientMessage>& messages) {
    const std::lock_guard lock(mutex_);
    credit_ = std::min(credit_, kMaxCatchUpTicks) + 1;
    auto next = inputs_.begin();
    // A press ends the tick's share, so that a script sees the aim and the place that went with it.
    bool pressed = false;
    for (; next != inputs_.end() && credit_ > 0 && !pressed; --credit_, ++next) {
        pressed = (next->input.buttons & ~lastTaken_.buttons) != 0;
        lastTaken_ = next->input;
        steers.push_back({player, lastTaken_, true, std::move(next->gameInput)});
    }
    // What could not be paid for by the next tick would delay every later input.
    for (; inputs_.end() - next > credit_ + 1 && !pressed; ++next) {
        pressed = (next->input.buttons & ~lastTaken_.buttons) != 0;
        if (next->input.buttons != lastTaken_.buttons) steers.push_back({player, next->input, false});
        lastTaken_ = next->input;
    }
    inputs_.erase(inputs_.begin(), next);

    TakeDueMessages(player, messages);
    return lastTaken_.sequence;
}

std::vector<ClientMessage> PlayerLink::TakeMessages(PlayerId player) {
    const std::lock_guard lock(mutex_);
    std::vector<ClientMessage> messages;
    TakeDueMessages(player, messages);
    return messages;
}

void PlayerLink::DropMessages(const Failure& why) {
    for (const ClientMessage& dropped : TakeMessages(0)) {
        if (dropped.reply) dropped.reply(why);
    }
}

void PlayerLink::DropInputs() {
    const std::lock_guard lock(mutex_);
    inputs_.clear();
    lastTaken_ = {.sequence = lastPosted_};
}

}  // namespace tickroom::detail
