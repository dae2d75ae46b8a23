#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "Tools/CClient/tickroom.h"
#include "Tools/Client/Client.h"

struct TickroomRecord {
    tickroom::Record fields;
    // Null unless it is a row of a list or a map.
    const tickroom::ReplicatedRow* row = nullptr;
};

namespace tickroom::detail {

// A room as C reads it. It points into itself, so it stays where it is made.
class RoomForC {
public:
    explicit RoomForC(RoomInfo info);
    RoomForC(const RoomForC&) = delete;
    RoomForC& operator=(const RoomForC&) = delete;

    const TickroomRoom* Get() const { return &room_; }

private:
    const RoomInfo info_;
    std::vector<TickroomPair> options_;
    TickroomRoom room_{};
};

// Turns a Client's callbacks into events that wait to be taken. Each event owns copies of all that it points to.
class EventQueue {
public:
    // It sets the callbacks, and must outlast the client.
    void ListenTo(Client& client);
    // The answer to a call. Its number is read when the event is taken, since a call can fail before it has one.
    OnResult<std::string> AnswerTo(std::shared_ptr<const std::uint32_t> request);
    // For any other request. Returns its number.
    std::uint32_t ExpectAnswer(std::uint32_t request);
    // When the game ends a connection, the client answers only the calls, so this answers the rest.
    void RefuseOpenRequests();

    std::size_t WaitingCount() const { return events_.size() - taken_; }
    const TickroomEvent* Next();
    void DropTaken();

private:
    struct Event {
        TickroomEvent shown{};
        std::shared_ptr<const std::uint32_t> call;
        std::string name;
        std::string text;
        std::string bytes;
        std::deque<RoomForC> rooms;
        std::vector<const TickroomRoom*> shownRooms;
        // Those who have invited come last.
        std::vector<NamedPlayer> players;
        std::vector<TickroomPlayer> shownPlayers;
        // A game's event, with its type, since the next connection may bring another schema.
        RecordType recordType;
        ReplicatedRow record;
        TickroomRecord shownRecord;
    };

    Event& Add(std::int32_t type, std::uint32_t request = 0);
    void AddRefusal(std::uint32_t request, Reason reason, const std::string& text);
    void AddAboutThing(std::int32_t type, const Thing& thing, std::string_view name);
    void ListenToRequests(ClientCallbacks& on);
    void ListenToTheRoom(ClientCallbacks& on);

    std::deque<std::unique_ptr<Event>> events_;
    std::size_t taken_ = 0;
    std::set<std::uint32_t> openRequests_;
    // A higher number is that of a request that is being made, and may be refused before it is expected.
    std::uint32_t lastRequest_ = 0;
};

}  // namespace tickroom::detail
