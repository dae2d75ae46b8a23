#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <vector>

#include "GameServer/Ecs/Detail/CommandBuffer.h"

namespace tickroom::detail {

class Storage;

// Applies command buffers to a storage. It keeps its working lists, so that a flush allocates nothing once they have
// grown. Only one thread may be using the world meanwhile.
class CommandFlusher {
public:
    explicit CommandFlusher(Storage& storage) : storage_(storage) {}

    // Takes the buffers as one sequence and leaves them empty. An entity whose changes would pass a limit goes without
    // them, or is not spawned; the others are served, and then the first such error is thrown.
    void Flush(std::span<CommandBuffer* const> buffers);

private:
    // All that happens to one entity: a list threaded through `edits_`.
    struct Batch {
        Entity entity;
        std::uint32_t firstEdit = kNone;
        std::uint32_t lastEdit = kNone;
    };

    // Half-applied commands could not be undone, so running out of memory for the lists ends the process.
    void ApplyRound(std::span<CommandBuffer* const> buffers) noexcept;
    EntityRecord* FindTarget(Entity entity);
    Batch& BatchOf(Entity entity, EntityRecord& record);
    void GroupEdits();
    void ApplyBatch(const Batch& batch);
    void NoteError(std::exception_ptr error);

    Storage& storage_;
    std::vector<Entity> spawns_;
    std::vector<Entity> despawns_;
    std::vector<CommandBuffer::Edit> edits_;
    std::vector<CommandBuffer::Letter> letters_;
    std::vector<Batch> batches_;
    std::vector<Change> changes_;
    std::exception_ptr firstError_;
};

}  // namespace tickroom::detail
