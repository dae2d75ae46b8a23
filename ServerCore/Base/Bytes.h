#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace tickroom {

// Raw bytes. The first two only refer to bytes that something else holds, and ByteList owns its bytes.
using ConstBytes = std::span<const std::byte>;
using MutableBytes = std::span<std::byte>;
using ByteList = std::vector<std::byte>;

inline void Append(ByteList& list, ConstBytes more) {
    list.insert(list.end(), more.begin(), more.end());
}

inline ConstBytes AsBytes(std::string_view text) {
    return std::as_bytes(std::span(text.data(), text.size()));
}

inline std::string_view AsText(ConstBytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace tickroom
