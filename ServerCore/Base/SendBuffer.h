#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <new>
#include <span>
#include <utility>

#include "ServerCore/Base/BlockPool.h"
#include "ServerCore/Base/Bytes.h"

namespace tickroom {

// The bytes that a session sends. A generated MakeSendBuffer makes one from a packet. The bytes are pooled, and never
// change once written. Copies share them, so a broadcast is serialised once however many sessions and threads it goes
// to.
class SendBuffer {
public:
    SendBuffer() = default;

    // Calls fill(MutableBytes), which must write every byte.
    template <class Fill>
    static SendBuffer Create(std::size_t sizeBytes, Fill&& fill) {
        SendBuffer buffer;
        buffer.block_ = new (BlockPool::Allocate(sizeof(Block) + sizeBytes)) Block{1, sizeBytes};
        std::forward<Fill>(fill)(buffer.block_->Contents());
        return buffer;
    }

    static SendBuffer Copy(ConstBytes bytes) {
        return Create(bytes.size(), [bytes](MutableBytes out) { std::copy(bytes.begin(), bytes.end(), out.begin()); });
    }

    // Copies the pieces into one buffer, which is cheaper to send than many small ones.
    static SendBuffer Join(std::span<const SendBuffer> pieces) {
        std::size_t totalBytes = 0;
        for (const SendBuffer& piece : pieces) totalBytes += piece.Size();
        return Create(totalBytes, [pieces](MutableBytes joined) {
            auto out = joined.begin();
            for (const SendBuffer& piece : pieces) out = std::copy(piece.Bytes().begin(), piece.Bytes().end(), out);
        });
    }

    SendBuffer(const SendBuffer& other) noexcept : block_(other.block_) {
        if (block_) block_->owners.fetch_add(1, std::memory_order_relaxed);
    }
    SendBuffer(SendBuffer&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
    SendBuffer& operator=(SendBuffer other) noexcept {
        std::swap(block_, other.block_);
        return *this;
    }
    ~SendBuffer() {
        if (block_ && block_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) BlockPool::Free(block_);
    }

    ConstBytes Bytes() const { return block_ ? block_->Contents() : MutableBytes(); }
    std::size_t Size() const { return block_ ? block_->sizeBytes : 0; }

private:
    struct Block {
        std::atomic<std::size_t> owners;
        std::size_t sizeBytes;

        MutableBytes Contents() { return {reinterpret_cast<std::byte*>(this + 1), sizeBytes}; }
    };

    Block* block_ = nullptr;
};

}  // namespace tickroom
