#include "GameServer/Ecs/SaveWriter.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "ServerCore/Base/Error.h"

namespace tickroom {

void detail::SaveListener::ListenTo(SaveWriter& writer) {
    writer.listener_ = this;
}

void SaveWriter::WriteOne(std::chrono::nanoseconds duration) {
    if (listener_) listener_->OnValue(duration);
    WriteBits(duration.count(), sizeof(std::int64_t));
}

void SaveWriter::WriteOne(Entity entity) {
    if (listener_) listener_->OnValue(entity);
    WriteBits(entity.ToBits(), sizeof(std::uint64_t));
}

void SaveWriter::WriteOne(ConstBytes bytes) {
    if (listener_) listener_->OnValue(AsText(bytes));
    WriteCount(bytes.size());
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

std::size_t SaveWriter::BeginSized() {
    if (depth_ == detail::kMaxSavedDepth) throw Error("saved structs lie too deep within each other");
    ++depth_;
    WriteCount(0);
    return bytes_.size();
}

void SaveWriter::EndSized(std::size_t start) {
    constexpr std::size_t kCountBytes = sizeof(std::uint32_t);
    WriteCount(bytes_.size() - start);
    std::copy_n(bytes_.data() + bytes_.size() - kCountBytes, kCountBytes, bytes_.data() + start - kCountBytes);
    bytes_.resize(bytes_.size() - kCountBytes);
    --depth_;
}

void SaveWriter::WriteBits(std::uint64_t bits, std::size_t sizeBytes) {
    for (; sizeBytes > 0; --sizeBytes, bits >>= 8) bytes_.push_back(static_cast<std::byte>(bits));
}

void SaveWriter::WriteCount(std::size_t count) {
    if (count > std::numeric_limits<std::uint32_t>::max()) throw Error("a saved list has at most 2^32 - 1 entries");
    WriteBits(count, sizeof(std::uint32_t));
}

}  // namespace tickroom
