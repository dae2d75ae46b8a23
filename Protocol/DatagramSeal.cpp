#include "Protocol/DatagramSeal.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kLaneIdBytes = 4;

// Four zeros, and the number with its lowest byte first.
LaneNonce NonceOf(std::uint64_t number) {
    LaneNonce nonce{};
    for (std::size_t index = 0; index < 8; ++index) nonce[4 + index] = static_cast<std::byte>(number >> 8 * index);
    return nonce;
}

// Moves the offset past a varint. 0 if there is none.
std::uint64_t ReadDatagramNumber(ConstBytes bytes, std::size_t& offset) {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && offset < bytes.size(); shift += 7) {
        const auto next = std::to_integer<std::uint64_t>(bytes[offset++]);
        number |= (next & 0x7F) << shift;
        if (next < 0x80) return number;
    }
    return 0;
}

// What a window's `earlier` would be if its newest were that one.
std::uint64_t EarlierThan(std::uint64_t newest, const DatagramWindow& window) {
    const std::uint64_t ahead = newest - window.newest;
    if (ahead == 0) return window.earlier;
    return ahead > DatagramWindow::kSize ? 0 : (window.earlier << 1 | 1) << (ahead - 1);
}

}  // namespace

void DatagramWindow::Add(const DatagramWindow& other) {
    const std::uint64_t joined = std::max(newest, other.newest);
    *this = {joined, EarlierThan(joined, *this) | EarlierThan(joined, other)};
}

std::uint32_t DatagramSeal::LaneIdOf(ConstBytes datagram) {
    if (datagram.size() < kLaneIdBytes) return 0;
    std::uint32_t id = 0;
    for (std::size_t index = 0; index < kLaneIdBytes; ++index)
        id |= std::to_integer<std::uint32_t>(datagram[index]) << 8 * index;
    return id;
}

ConstBytes DatagramSeal::Seal(ConstBytes message, Buffer& buffer) {
    TICKROOM_ASSERT(message.size() <= kMaxMessageBytes);
    std::size_t size = 0;
    for (; end_ == End::Client && size < kLaneIdBytes; ++size)
        buffer[size] = static_cast<std::byte>(offer_.id >> 8 * size);
    std::uint64_t rest = ++lastSealed_;
    for (; rest >= 0x80; rest >>= 7) buffer[size++] = static_cast<std::byte>(rest | 0x80);
    buffer[size++] = static_cast<std::byte>(rest);

    const LaneKey& key = end_ == End::Client ? offer_.clientKey : offer_.serverKey;
    cipher_.Seal({key, NonceOf(lastSealed_), ConstBytes(buffer).first(size)}, message, &buffer[size]);
    return ConstBytes(buffer).first(size + message.size() + LaneCipher::kTagBytes);
}

// The window moves only for what is authentic, or a forger could push it past every real datagram.
std::optional<DatagramSeal::Opened> DatagramSeal::Open(ConstBytes datagram, Buffer& buffer) {
    std::size_t headerBytes = end_ == End::Server ? kLaneIdBytes : 0;
    const std::uint64_t number = ReadDatagramNumber(datagram, headerBytes);
    if (number == 0 || opened_.Contains(number) || opened_.IsTooOld(number)) return std::nullopt;
    const ConstBytes sealed = datagram.subspan(headerBytes);
    if (sealed.size() < LaneCipher::kTagBytes || datagram.size() > kMaxSealedBytes) return std::nullopt;

    const LaneKey& key = end_ == End::Server ? offer_.clientKey : offer_.serverKey;
    if (!cipher_.Open({key, NonceOf(number), datagram.first(headerBytes)}, sealed, buffer.data())) return std::nullopt;
    opened_.Add({number});
    return Opened{ConstBytes(buffer).first(sealed.size() - LaneCipher::kTagBytes), number, number == opened_.newest};
}

}  // namespace tickroom::detail
