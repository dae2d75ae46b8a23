#include "Tools/Client/Detail/ClientLane.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "Protocol/PacketCodec.h"
#include "Protocol/WireBytes.h"

namespace tickroom::detail {
namespace {

using Outgoing = wire::ClientDatagram;

constexpr Duration kQuickProbePeriod = std::chrono::milliseconds(100);
constexpr Duration kProbePeriod = std::chrono::milliseconds(500);
// Outside a room, a probe only keeps the NAT's entry alive. Some forget one after 30 s.
constexpr Duration kKeepAlivePeriod = std::chrono::seconds(10);

// Without a snapshot for so long, inputs go on the session.
constexpr int kTicksOfSilence = 4;
constexpr Duration kLeastSilence = std::chrono::milliseconds(200);

// The server keeps no more than this many waiting, and makes up for fewer.
constexpr std::size_t kMostKeptInputs = 64;
constexpr std::size_t kMostRepeatedInputs = 16;
// The rest of a message is for the acknowledgement and the echo.
constexpr std::size_t kMostBytesOfInputs = DatagramSeal::kMaxMessageBytes - 40;

}  // namespace

ClientLane::ClientLane(LaneCarrier& carrier, const LaneOffer& offer)
    : carrier_(carrier), seal_(DatagramSeal::End::Client, offer, carrier.Cipher()) {
    carrier.Open(offer.port);
    Send(carrier.Now());
}

std::optional<std::uint64_t> ClientLane::Receive(ConstBytes datagram, wire::S_PACKED_SNAPSHOT& message) {
    DatagramSeal::Buffer buffer;
    const std::optional<DatagramSeal::Opened> opened = seal_.Open(datagram, buffer);
    if (!opened || !ParsePacket(opened->message, message)) return std::nullopt;
    if (message.challenge() == 0) return opened->number;
    Send(carrier_.Now(), message.challenge());
    return std::nullopt;
}

void ClientLane::Acknowledge(std::uint64_t number) {
    applied_.Add({number});
    owesAcknowledgement_ = true;
}

void ClientLane::NoteSnapshot(bool cameAsDatagrams, std::uint32_t lastInput, Duration tickPeriod) {
    tickPeriod_ = tickPeriod;
    std::erase_if(inputs_, [&](const SentInput& input) { return input.sequence <= lastInput; });
    carriesInputsUntil_ =
        cameAsDatagrams ? carrier_.Now() + std::max(kTicksOfSilence * tickPeriod, kLeastSilence) : TimePoint();
    if (cameAsDatagrams) quickProbesLeft_ = 0;
}

void ClientLane::NoteRoomChanged() {
    inputs_.clear();
    tickPeriod_ = {};
    carriesInputsUntil_ = {};
}

bool ClientLane::SendInput(std::uint32_t sequence, const SendBuffer& frame) {
    const TimePoint now = carrier_.Now();
    if (inputs_.size() >= kMostKeptInputs && inputs_.front().isOnSession) inputs_.erase(inputs_.begin());
    if (frame.Size() > kMostBytesOfInputs || inputs_.size() >= kMostKeptInputs) carriesInputsUntil_ = {};
    inputs_.push_back({sequence, frame, false});
    if (CarriesInputs(now)) Send(now);
    return CarriesInputs(now);
}

std::vector<SendBuffer> ClientLane::TakeStrandedInputs() {
    std::vector<SendBuffer> frames;
    if (CarriesInputs(carrier_.Now())) return frames;
    for (SentInput& input : inputs_) {
        if (!std::exchange(input.isOnSession, true)) frames.push_back(input.frame);
    }
    return frames;
}

void ClientLane::Tend() {
    const TimePoint now = carrier_.Now();
    const Duration quiet = now - sentAt_;
    if (owesAcknowledgement_ || (!inputs_.empty() && CarriesInputs(now))) {
        // Half a tick more than lies between two inputs, so that this adds nothing while they flow.
        if (quiet >= tickPeriod_ + tickPeriod_ / 2) Send(now);
    } else if (quickProbesLeft_ > 0 && quiet >= kQuickProbePeriod) {
        --quickProbesLeft_;
        Send(now);
    } else if (quiet >= (tickPeriod_ == Duration::zero() ? kKeepAlivePeriod : kProbePeriod)) {
        Send(now);
    }
}

void ClientLane::Send(TimePoint now, std::uint64_t echo) {
    // The newest that fit. A frame's header is no shorter than the tag and the size that stand in its place.
    const std::size_t most = CarriesInputs(now) ? kMostRepeatedInputs : 0;
    auto first = inputs_.end();
    for (std::size_t count = 0, bytes = 0; first != inputs_.begin() && count < most; ++count, --first) {
        bytes += (first - 1)->frame.Size();
        if (bytes > kMostBytesOfInputs) break;
    }
    message_.clear();
    for (; first != inputs_.end(); ++first)
        PutBytes(message_, Outgoing::kInputsFieldNumber, first->frame.Bytes().subspan(FrameHeader::kSizeBytes));

    Outgoing rest;
    rest.set_newest_applied(applied_.newest);
    rest.set_missed(applied_.newest == 0 ? 0 : ~applied_.earlier);
    rest.set_echo(echo);
    constexpr std::size_t kShortestMessage = DatagramSeal::kShortestProbeBytes - LaneCipher::kTagBytes - 4;
    if (message_.size() < kShortestMessage) rest.mutable_padding()->resize(kShortestMessage);
    const std::size_t inputBytes = message_.size();
    message_.resize(inputBytes + rest.ByteSizeLong());
    std::ignore = rest.SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(message_.data() + inputBytes));

    DatagramSeal::Buffer buffer;
    carrier_.Send(seal_.Seal(message_, buffer));
    sentAt_ = now;
    owesAcknowledgement_ = false;
}

}  // namespace tickroom::detail
