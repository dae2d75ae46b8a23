#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "GameServer/Replication/ReplicationSchema.h"
#include "Protocol/Messages.h"

namespace tickroom::detail {

// What one client has been told, against which its next snapshot is encoded. A new one has been told nothing.
struct Baseline {
    struct Known {
        std::uint32_t id;
        std::uint32_t exactAt;  // the last frame whose values of this thing the client has
    };

    // The rest of what is noted about a known thing. It is kept apart since most snapshots do not need it.
    struct Details {
        std::uint32_t enteredTick = 0;
        // The client has the thing's rows as they were in this frame; 0 if it has been sent none.
        std::uint32_t rowsAt = 0;
        // The narrowest audience of the thing to which the client belonged in that frame.
        ShownTo circle = ShownTo::Everyone;
    };

    // These two have the same length and order.
    std::vector<Known> known;
    std::vector<Details> details;
    // The last frame of which the client had every thing's values. It overrides each earlier exactAt.
    std::uint32_t knewAllAt = 0;
    OwnState own;
    std::optional<OwnStep> ownStep;
    // How many snapshots in a row have been cut short by the budget.
    std::uint32_t partialStreak = 0;
    // A frame of which the client has the rows of all that it knows; 0 while it is owed some.
    std::uint32_t allRowsAt = 0;
    // Where in `known` the budget last cut the rows short. The next turn begins there, so that nothing waits for ever.
    std::uint32_t nextRowsFrom = 0;
};

}  // namespace tickroom::detail
