#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "GameServer/Ecs/DidSpawn.h"
#include "GameServer/Ecs/SystemAccess.h"
#include "GameServer/Ecs/World.h"

// An event is a value of any type that can be copied. It waits until every reader has seen it, and no longer.

namespace tickroom {

namespace detail {

EventQueue<DidSpawn>& SpawnQueueOf(World& world);
void RequireUnshared(World& world, const char* action);

template <typename Event>
EventQueue<Event>& QueueOf(World& world) {
    RequireUnshared(world, "make an EventReader or EventWriter");
    if constexpr (std::is_same_v<Event, DidSpawn>) {
        return SpawnQueueOf(world);
    } else {
        SingletonTable& queues = EventQueuesOf(world);
        const SingletonType& type = kSingletonType<EventQueue<Event>>;
        if (!queues.Find(type)) queues.Adopt(type, new EventQueue<Event>());
        return *static_cast<EventQueue<Event>*>(queues.Find(type));
    }
}

}  // namespace detail

// Lets a system send events of one type. A reader that runs later in the same Schedule::Run sees them in that run.
template <typename Event>
class EventWriter {
public:
    explicit EventWriter(SystemAccess& access)
        : queue_(&detail::QueueOf<Event>(access.Declare(SystemAccess::Kind::Event, typeid(Event), true))),
          inParts_(&access.inParts_) {}

    void Send(Event event) const {
        if (*inParts_) detail::ThrowInPart("use an EventWriter: use part.commands.Send");
        queue_->Send(std::move(event));
    }

private:
    detail::EventQueue<Event>* queue_;
    const bool* inParts_;
};

// Reads events of one type. It sees each event that is sent after the reader was made, once and in order, however
// seldom it looks.
template <typename Event>
class EventReader {
public:
    explicit EventReader(World& world) : queue_(detail::QueueOf<Event>(world)) { queue_.Attach(cursor_); }
    explicit EventReader(SystemAccess& access)
        : EventReader(access.Declare(SystemAccess::Kind::Event, typeid(Event), false)) {}
    ~EventReader() { queue_.Detach(cursor_); }
    EventReader(const EventReader&) = delete;
    EventReader& operator=(const EventReader&) = delete;

    // Calls function(const Event&) for each unread event. Those that the function sends wait for the next call.
    template <typename Function>
    void Each(Function&& function) {
        for (const std::uint64_t end = queue_.End(); cursor_.next < end;) {
            const Event event = queue_.At(cursor_.next++);  // A copy, as sending may move the queue.
            function(event);
        }
    }

    std::size_t Unread() const { return queue_.End() - cursor_.next; }
    // How many events this reader has lost by falling more than ecs_limits::kUnreadEvents behind.
    std::uint64_t Missed() const { return cursor_.missed; }

private:
    detail::EventQueue<Event>& queue_;
    typename detail::EventQueue<Event>::Cursor cursor_;
};

}  // namespace tickroom
