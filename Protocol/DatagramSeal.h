#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "ServerCore/Base/Bytes.h"

// The envelope of the UDP lane's datagrams, for both ends:
//
//     from a client:  the lane's id (4 bytes) | the datagram's number (a varint) | sealed message | tag (16 bytes)
//     from a server:                            the datagram's number (a varint) | sealed message | tag (16 bytes)
//
// The number is the nonce. It counts from 1 for each key, and a key serves one direction of one connection.

namespace tickroom::detail {

using LaneKey = std::array<std::byte, 32>;
using LaneNonce = std::array<std::byte, 12>;

// What a welcome tells a client of its lane.
struct LaneOffer {
    std::uint32_t id = 0;
    std::uint16_t port = 0;
    LaneKey clientKey{};
    LaneKey serverKey{};
};

// Which datagrams of some kind have come, among the newest.
struct DatagramWindow {
    static constexpr std::uint64_t kSize = 64;

    std::uint64_t newest = 0;
    // Bit 0 is for the one before the newest.
    std::uint64_t earlier = 0;

    bool IsTooOld(std::uint64_t number) const { return number < newest && newest - number > kSize; }
    bool Contains(std::uint64_t number) const {
        return number == newest ||
               (number < newest && !IsTooOld(number) && (earlier >> (newest - number - 1) & 1) != 0);
    }
    void Add(const DatagramWindow& other);
};

// ChaCha20-Poly1305, as in RFC 8439. The server takes it from libsodium, and the client from the OpenSSL that it links
// anyway.
class LaneCipher {
public:
    static constexpr std::size_t kTagBytes = 16;

    struct Context {
        const LaneKey& key;
        LaneNonce nonce;
        // It is authenticated, and not encrypted.
        ConstBytes header;
    };

    virtual ~LaneCipher() = default;

    // The output is as long as the message and the tag.
    virtual void Seal(const Context& context, ConstBytes message, std::byte* sealed) = 0;
    // False if the header or the sealed bytes are not as the key's holder made them.
    virtual bool Open(const Context& context, ConstBytes sealed, std::byte* message) = 0;
};

// One end of a lane. One thread at a time.
class DatagramSeal {
public:
    enum class End { Client, Server };

    static constexpr std::size_t kMaxSealedBytes = 1200;
    static constexpr std::size_t kMaxMessageBytes = kMaxSealedBytes - 4 - 10 - LaneCipher::kTagBytes;
    // A shorter datagram gets no challenge, so that no answer is longer than what asked for it.
    static constexpr std::size_t kShortestProbeBytes = 32;

    using Buffer = std::array<std::byte, kMaxSealedBytes>;

    struct Opened {
        ConstBytes message;
        std::uint64_t number;
        bool isNewest;
    };

    DatagramSeal(End end, const LaneOffer& offer, LaneCipher& cipher) : end_(end), offer_(offer), cipher_(cipher) {}

    // Of a client's datagram, before it is known to be authentic. 0 if it is too short.
    static std::uint32_t LaneIdOf(ConstBytes datagram);

    const LaneOffer& Offer() const { return offer_; }
    // The result lies in the buffer.
    ConstBytes Seal(ConstBytes message, Buffer& buffer);
    std::uint64_t LastSealed() const { return lastSealed_; }
    // Nothing, and nothing changed, for one that is forged, damaged, repeated or too old.
    std::optional<Opened> Open(ConstBytes datagram, Buffer& buffer);

private:
    const End end_;
    const LaneOffer offer_;
    LaneCipher& cipher_;
    std::uint64_t lastSealed_ = 0;
    DatagramWindow opened_;
};

}  // namespace tickroom::detail
