#include "Protocol/OptionCount.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <cstdint>
#include <optional>

#include "EngineServerHandler.h"

namespace tickroom::detail {

std::optional<OptionCount> CountOptions(std::uint16_t id, ConstBytes body) {
    using Format = google::protobuf::internal::WireFormatLite;
    const bool isJoin = id == EngineServerHandler::PKT_C_JOIN;
    if (!isJoin && id != EngineServerHandler::PKT_C_LIST_ROOMS) return std::nullopt;
    static_assert(int{wire::C_JOIN::kRequestFieldNumber} == int{wire::C_LIST_ROOMS::kRequestFieldNumber});
    const std::uint32_t requestTag = Format::MakeTag(wire::C_JOIN::kRequestFieldNumber, Format::WIRETYPE_VARINT);
    const int mapField = isJoin ? int{wire::C_JOIN::kOptionsFieldNumber} : int{wire::C_LIST_ROOMS::kFilterFieldNumber};

    google::protobuf::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(body.data()),
                                              static_cast<int>(body.size()));
    OptionCount count;
    for (std::uint32_t tag = in.ReadTag(); tag != 0; tag = in.ReadTag()) {
        if (Format::GetTagFieldNumber(tag) == mapField) ++count.entries;
        if (!(tag == requestTag ? in.ReadVarint32(&count.request) : Format::SkipField(&in, tag))) break;
    }
    return count;
}

}  // namespace tickroom::detail
