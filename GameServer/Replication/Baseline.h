#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "GameServer/Replication/ReplicationSchema.h"
#include "Protocol/Messages.h"
#include "ServerCore/Base/Prefetch.h"

namespace tickroom::detail {

// What a client of packed snapshots is known to have, of all that it has been sent.
struct Acknowledgements {
    // A snapshot has a thing's values unless the thing had not entered yet, or the budget left it out.
    struct OfThing {
        // The last frame in which it was missing. Bit i of the mask is set if it was also missing i frames before.
        std::uint32_t missedAt;
        std::uint32_t missed;
        // A frame whose values the client is known to have, for when the masks no longer reach that far. 0 until the
        // client is known to have the thing at all.
        std::uint32_t confirmedAt = 0;
    };

    // A snapshot whose datagrams have been neither acknowledged nor given up.
    struct Unanswered {
        std::uint32_t frame;
        std::uint64_t firstDatagram;
        std::uint64_t lastDatagram;
    };

    struct Leaving {
        std::uint32_t id;
        std::uint32_t leftAt;
    };

    // As long as Baseline::known, which for such a client is in the order of the ids.
    std::vector<OfThing> things;
    std::vector<Unanswered> unanswered;
    std::vector<Leaving> leaving;
    // The frame of the last snapshot.
    std::uint32_t encodedAt = 0;
    // The newest frame of which the client is known to have all parts. Bit i of the mask is set if it also has the one
    // i frames before.
    std::uint32_t acknowledgedAt = 0;
    std::uint32_t acknowledged = 0;
    // The last frame in which any thing was missing.
    std::uint32_t missedAt = 0;
    // When the parts of the player's own object last changed.
    std::uint32_t placeChangedAt = 0;
    std::uint32_t characterChangedAt = 0;
    std::uint32_t stepBeganAt = 0;
    std::uint32_t stepChangedAt = 0;
    std::uint32_t stepStateChangedAt = 0;
    // The tick of the last snapshot, if that went as datagrams and no S_WAIT has named it; or else 0.
    std::uint32_t unannouncedTick = 0;
};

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
        // By the budget, in a row. Only packed snapshots count it.
        std::uint32_t timesPutOff = 0;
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
    // Set for a client that has asked for packed snapshots.
    std::optional<Acknowledgements> packed;

    // Warms the cache for a snapshot that is soon to be encoded.
    void Prefetch() const {
        detail::Prefetch(known.data());
        if (packed) detail::Prefetch(packed->unanswered.data());
    }
};

}  // namespace tickroom::detail
