#pragma once

#include <cstddef>
#include <cstdint>

#include "ServerCore/Base/Bytes.h"

namespace tickroom {

// What precedes every packet's body on the wire: two little-endian uint16. The header and the body make a frame.
// Read and Write need at least kSizeBytes bytes, and do not check that.
struct FrameHeader {
    static constexpr std::size_t kSizeBytes = 4;

    std::uint16_t size = 0;  // of the header and the body together
    std::uint16_t id = 0;

    static FrameHeader Read(ConstBytes bytes) {
        const auto at = [bytes](std::size_t index) { return std::to_integer<unsigned>(bytes[index]); };
        return {static_cast<std::uint16_t>(at(0) | at(1) << 8), static_cast<std::uint16_t>(at(2) | at(3) << 8)};
    }

    void Write(MutableBytes out) const {
        out[0] = static_cast<std::byte>(size);
        out[1] = static_cast<std::byte>(size >> 8);
        out[2] = static_cast<std::byte>(id);
        out[3] = static_cast<std::byte>(id >> 8);
    }
};

inline constexpr std::size_t kMaxFrameBytes = 65'535;
inline constexpr std::size_t kMaxBodyBytes = kMaxFrameBytes - FrameHeader::kSizeBytes;

}  // namespace tickroom
