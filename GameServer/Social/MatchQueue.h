#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>

#include "Protocol/Messages.h"

namespace tickroom {

class Transaction;

// A queue in which players and parties wait for a match. Give it to Server::AddQueue. Each match gets a new private
// room, whose RoomType::onMatch is called once all its players are inside.
struct MatchQueue {
    // The name by which clients join the queue. It has 1 to 64 bytes.
    std::string name;
    // The room that each match gets. Only its type and its options are used.
    RoomRequest room{};
    // A match has at most 100 players.
    std::size_t teams = 2;
    std::size_t teamSize = 1;

    // The leaderboard whose scores are the players' ratings. It may be empty.
    std::string board{};
    // The rating of a player who is not on the board, and of every player if there is no board.
    std::int64_t firstRating = 0;
    // If set, it gives a player's rating when they join the queue, in place of `board` and `firstRating`. It runs on
    // the store's thread. A Failure that it throws keeps the party out, and the client is told its text.
    std::function<std::int64_t(Transaction&, PlayerId)> rate{};

    // How far the ratings in a match may be from that of the party which has waited longest. The window widens while
    // that party waits.
    double window = 100;
    double widenPerSecond = 10;
    double maxWindow = std::numeric_limits<double>::infinity();
};

}  // namespace tickroom
