#include "GameServer/Room/OptionLimits.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "GameServer/Room/Refusal.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kMaxNameBytes = 64;
constexpr std::size_t kMaxValueBytes = 256;

}  // namespace

std::string DescribeOptionLimits() {
    return fmt::format("a room has at most {} options; names are up to {} bytes of plain text, and values up to {}",
                       kMaxOptions, kMaxNameBytes, kMaxValueBytes);
}

void RequireValidOptions(std::string_view type, const Options& options) {
    const auto fits = [](std::string_view text, std::size_t maxBytes) {
        return text.size() <= maxBytes && EscapeControls(text) == text;
    };
    const auto optionFits = [&](const auto& option) {
        return fits(option.first, kMaxNameBytes) && fits(option.second, kMaxValueBytes);
    };
    if (fits(type, kMaxNameBytes) && options.size() <= kMaxOptions && std::ranges::all_of(options, optionFits)) return;
    throw Refusal(Reason::BadRequest, DescribeOptionLimits());
}

}  // namespace tickroom::detail
