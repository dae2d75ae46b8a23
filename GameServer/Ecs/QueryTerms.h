#pragma once

namespace tickroom {

// The terms of a Query, beside a plain `T` (required, written) and `const T` (required, read).

// Gives a pointer, or in a chunk a span, that is null or empty where the component is absent. T may be const.
template <typename T>
struct Optional {};

// The next three choose entities and give the callback nothing.

template <typename T>
struct With {};

template <typename T>
struct Without {};

// Entities whose T was added, replaced or handed out for writing since this query's last finished Each or EachChunk;
// at first, all that have a T. Values are not compared, so a system that changes only a few entities should iterate
// over `const T` and write through Visit. What a pass writes through its own terms is not reported back to its query.
template <typename T>
struct Changed {};

}  // namespace tickroom
