#include "GameServer/Scene/Resources/TiledCells.h"

#include <fmt/format.h>
#include <sodium/utils.h>
#include <zlib.h>
#include <zstd.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <utility>
#include <vector>

namespace tickroom::detail {
namespace {

using RawBytes = std::vector<unsigned char>;

RawBytes DecodeBase64(const Json& data) {
    const std::string text = data.String();
    const int variant = text.find('=') == std::string::npos ? sodium_base64_VARIANT_ORIGINAL_NO_PADDING
                                                            : sodium_base64_VARIANT_ORIGINAL;
    RawBytes bytes(text.size() + 1);
    std::size_t sizeBytes = 0;
    if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), " \t\r\n", &sizeBytes, nullptr,
                          variant) != 0) {
        data.Fail("not valid base64");
    }
    bytes.resize(sizeBytes);
    return bytes;
}

// These two stop at the size that the layer should have, so that a small file cannot unpack to a huge one.
RawBytes Inflate(const Json& data, RawBytes packed, std::size_t mostBytes) {
    constexpr int kEitherZlibOrGzip = MAX_WBITS + 32;
    RawBytes bytes(mostBytes + 1);
    z_stream stream{};
    stream.next_in = packed.data();
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = bytes.data();
    stream.avail_out = static_cast<uInt>(bytes.size());
    if (inflateInit2(&stream, kEitherZlibOrGzip) != Z_OK) throw std::bad_alloc();
    const int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (stream.avail_out == 0) data.Fail("it unpacks to more tiles than the width and height make");
    if (status != Z_STREAM_END) data.Fail("the compressed tiles are damaged or cut short");
    bytes.resize(stream.total_out);
    return bytes;
}

RawBytes UnpackZstd(const Json& data, const RawBytes& packed, std::size_t mostBytes) {
    RawBytes bytes(mostBytes + 1);
    const std::size_t result = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
    if (ZSTD_isError(result) != 0) data.Fail(fmt::format("the tiles do not unpack: {}", ZSTD_getErrorName(result)));
    bytes.resize(result);
    return bytes;
}

// Cells are four bytes each, the lowest first.
std::vector<std::uint32_t> DecodeCells(const Json& layer, const Json& data, std::size_t count) {
    RawBytes bytes = DecodeBase64(data);
    if (const std::string compression = layer.StringOr("compression"); compression == "zstd") {
        bytes = UnpackZstd(data, bytes, 4 * count);
    } else if (compression == "zlib" || compression == "gzip") {
        bytes = Inflate(data, std::move(bytes), 4 * count);
    } else if (!compression.empty()) {
        layer.Fail(fmt::format("compression {} is not supported; use zlib, gzip or zstd", Quoted(compression)));
    }
    if (bytes.size() % 4 != 0) data.Fail("the base64 text ends in the middle of a tile");
    std::vector<std::uint32_t> cells(bytes.size() / 4);
    for (std::size_t index = 0; index < bytes.size(); ++index)
        cells[index / 4] |= std::uint32_t{bytes[index]} << index % 4 * 8;
    return cells;
}

}  // namespace

std::vector<std::uint32_t> ReadCells(const Json& layer, const Json& data, std::int64_t count) {
    const std::string encoding = layer.StringOr("encoding", "csv");
    if (encoding != "csv" && encoding != "base64")
        layer.Fail(fmt::format("encoding {} is not supported; use CSV or Base64", Quoted(encoding)));
    std::vector<std::uint32_t> cells =
        encoding == "csv" ? data.UnsignedItems() : DecodeCells(layer, data, static_cast<std::size_t>(count));
    if (std::cmp_not_equal(cells.size(), count)) {
        data.Fail(fmt::format("there are {} tiles, but the width and height make {}", cells.size(), count));
    }
    return cells;
}

}  // namespace tickroom::detail
