#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Room/PlayRoom.h"

// What a benchmark needs to run a room with no server around it.

namespace bench {

class NoHost final : public tickroom::detail::RoomHost {
public:
    void Report(tickroom::detail::RoomReport /*report*/) override {}
    void Save(tickroom::detail::RoomSave /*save*/) override {}
    void ReadParcels(tickroom::PlayerId /*player*/, std::string /*afterKey*/,
                     tickroom::OnResult<std::vector<tickroom::detail::WaitingParcel>> /*done*/) override {}
};

// A client of packed snapshots, whose packets go nowhere.
class DeafLink : public tickroom::detail::PlayerLink {
public:
    DeafLink() { takesPackedSnapshots = true; }

    void Enqueue(std::span<const tickroom::SendBuffer> /*buffers*/) override {}
    void Flush() override {}
    std::size_t QueuedBytes() const override { return 0; }
    void Close(tickroom::Reason /*reason*/, std::string_view /*text*/) override {}
};

}  // namespace bench
