#pragma once

#include <cstddef>

// The sizes that the ECS holds to. Passing one throws Error or, where the compiler can tell, fails to compile.
namespace tickroom::ecs_limits {

// Sources of entity ids in one world: the world itself, each Commands that exists, and each parallel part. Each source
// has a range of ids of its own, called a lane.
inline constexpr std::size_t kLanes = 1024;
// Entities from one source that are alive or pending at the same time.
inline constexpr std::size_t kEntitiesPerLane = 1 << 22;
// Component types that one world has met.
inline constexpr std::size_t kComponentTypes = 256;
// Combinations of component types that one world has met.
inline constexpr std::size_t kArchetypes = 1 << 16;
inline constexpr std::size_t kComponentBytes = 1 << 16;
inline constexpr std::size_t kQueryTerms = 16;
// Commands waiting in one Commands. Each component added or removed counts as one.
inline constexpr std::size_t kPendingCommands = 1 << 24;
// Events of one type that its slowest reader has yet to see. Beyond this that reader misses the oldest half.
inline constexpr std::size_t kUnreadEvents = 1 << 20;
// Members of a node.
inline constexpr std::size_t kNodeMembers = 8;
// Parts that one system splits its work into.
inline constexpr std::size_t kParts = 256;
// Systems in one schedule.
inline constexpr std::size_t kSystems = 4096;

}  // namespace tickroom::ecs_limits
