#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "Protocol/Messages.h"

namespace tickroom {

namespace wire {
class Character;
class Thing;
class S_PACKED_SNAPSHOT;  // NOLINT(readability-identifier-naming): protoc keeps the name of the message
class S_ROWS;             // NOLINT(readability-identifier-naming)
class S_SNAPSHOT;         // NOLINT(readability-identifier-naming)
}  // namespace wire

// A view of one component, row or event, valid until the next packet. A field that it lacks reads as 0 or empty.
struct Record {
    const RecordType* type = nullptr;
    std::span<const std::int32_t> numbers;
    std::span<const std::string> texts;

    // Makes a record from the first numbers and texts. It returns nothing if there are too few for the type.
    static std::optional<Record> Take(const RecordType& type, std::span<const std::int32_t> numbers,
                                      std::span<const std::string> texts);

    explicit operator bool() const { return type != nullptr; }
    double Number(std::string_view field) const;
    std::string_view Text(std::string_view field) const;
    // Reads a 64-bit field exactly, which Number cannot do beyond 2^53. Cast the result if the field is unsigned. A
    // field of any other type is rounded.
    std::int64_t Integer(std::string_view field) const;
};

// One row of a replicated list or map.
struct ReplicatedRow {
    // Its index in a list, or its key in a map by numbers.
    std::int64_t key = 0;
    // Its key in a map by texts.
    std::string textKey;
    const RecordType* type = nullptr;
    std::vector<std::int32_t> numbers;
    std::vector<std::string> texts;

    Record Fields() const { return {type, numbers, texts}; }
    double Number(std::string_view field) const { return Fields().Number(field); }
    std::string_view Text(std::string_view field) const { return Fields().Text(field); }
    std::int64_t Integer(std::string_view field) const { return Fields().Integer(field); }
};

namespace detail {

class PackedReader;

// The rows that a thing has of one of the schema's collections, in the order of their keys.
struct HeldRows {
    std::uint32_t collection = 0;
    std::vector<ReplicatedRow> rows;
};

// A change to those, as far as its packets have come.
struct RowChange {
    std::uint32_t thing = 0;
    std::uint32_t collection = 0;
    bool startsEmpty = false;
    // Of these, only the keys are set.
    std::vector<ReplicatedRow> erased;
    std::vector<ReplicatedRow> rows;
};

// The states of a thing on which a packed snapshot may still build.
class ThingHistory {
public:
    // The numbers as of that tick: those of the newest state that is no later. Empty if there is none.
    std::span<const std::int32_t> At(std::uint32_t tick) const;
    // It drops the states that At could give only for an earlier tick.
    void ForgetBefore(std::uint32_t tick);
    // The tick is later than all others.
    void Add(std::uint32_t tick, std::span<const std::int32_t> numbers);
    const std::int32_t* Memory() const { return states_.data(); }

    // The tick at which the thing entered the view, by the server's count.
    std::uint32_t enteredAt = 0;

private:
    // How many values the states take that are no later than the tick.
    std::size_t SizeUpTo(std::uint32_t tick) const;

    // Oldest first. Each is its tick and then its numbers.
    std::vector<std::int32_t> states_;
    std::uint32_t stateSize_ = 1;
};

}  // namespace detail

// One of the server's objects, as a client knows it.
struct Thing {
    // It may be given to another thing once this one has left.
    std::uint32_t id = 0;
    // Counts the things that have entered this client's view, so it tells two with one id apart.
    std::uint64_t arrival = 0;
    const Schema* schema = nullptr;
    std::vector<std::int32_t> numbers;
    std::vector<std::uint32_t> components;
    std::vector<std::string> texts;
    std::vector<detail::HeldRows> collections{};
    detail::ThingHistory history{};

    float X() const { return ObjectField(0); }
    float Y() const { return ObjectField(1); }
    float RotationDegrees() const { return ObjectField(2); }
    float Height() const { return ObjectField(3); }
    const std::string& Kind() const { return texts[0]; }
    // The record converts to false if the thing has no such component, or does not show it to this player.
    Record Get(std::string_view component) const;
    // Whether it shows this player a component, list or map of that name. A list or a map may be empty.
    bool Has(std::string_view name) const;
    // The rows of a list or a map, in the order of their keys. There are none if it has no such list or map.
    std::span<const ReplicatedRow> Rows(std::string_view collection) const;
    // The record converts to false if there is no row at that index or key.
    Record FindRow(std::string_view collection, std::int64_t key) const;
    Record FindRow(std::string_view collection, std::string_view key) const;

private:
    float ObjectField(std::size_t index) const {
        return static_cast<float>(numbers[index] * schema->components[0].fields[index].step);
    }
};

// The things that one client sees in its room. Only one thread at a time may use it.
class ReplicatedWorld {
public:
    static constexpr std::uint32_t kMaxId = 1 << 22;

    using ThingCallback = std::function<void(const Thing&)>;
    using RowsCallback = std::function<void(const Thing&, const std::string& collection)>;

    ReplicatedWorld() = default;
    ReplicatedWorld(const ReplicatedWorld&) = delete;
    ReplicatedWorld& operator=(const ReplicatedWorld&) = delete;

    const Schema& GetSchema() const { return schema_; }
    // They are in no order. References last until the next snapshot.
    std::span<const Thing> Things() const { return things_; }
    const Thing* Find(std::uint32_t id) const {
        return id < places_.size() && places_[id] != 0 ? &things_[places_[id] - 1] : nullptr;
    }

    // The tick of the last snapshot, or 0 before the first.
    std::uint32_t Tick() const { return tick_; }
    // The sequence number of the last input that the server is done with.
    std::uint32_t LastInput() const { return lastInput_; }
    // Whether the last snapshot left some changes out, which later ones bring.
    bool IsPartial() const { return isPartial_; }
    // The player's avatar, exactly.
    const OwnState& Own() const { return own_; }

    // The rest is for whoever reads the connection. Each returns what is wrong with the server's data, or null; after a
    // fault the world is consistent but incomplete. The callbacks may be empty.
    const char* SetSchema(Schema schema);
    const char* Apply(const wire::S_SNAPSHOT& snapshot, const ThingCallback& onEntered, const ThingCallback& onLeft);
    const char* Apply(const wire::S_ROWS& rows, const RowsCallback& onRows);
    void Clear(const ThingCallback& onLeft);

private:
    friend class detail::PackedReader;

    using Words = std::span<const std::uint32_t>;

    bool FitsSchema(const Thing& thing) const;
    // Adds it, or replaces the one with its id, which keeps its rows and history. Null if it does not fit the schema.
    Thing* Put(const wire::Thing& sent);
    void SetCharacter(const wire::Character& own);
    void Remove(std::uint32_t id, const ThingCallback& onLeft);
    Thing* TakeThing(Words& words);
    bool ApplyValues(Words words);
    bool ApplyDeltas(Words words);

    Schema schema_;
    std::vector<Thing> things_;
    std::vector<std::uint32_t> places_;  // By id: one more than the index in things_.
    std::uint64_t arrivals_ = 0;
    std::uint32_t tick_ = 0;
    std::uint32_t lastInput_ = 0;
    // Of the snapshot that the rows in hand follow. With a UDP lane, later snapshots may have overtaken them.
    std::uint32_t rowsTick_ = 0;
    bool isPartial_ = false;
    OwnState own_;
    // One that goes on in the next packet. It takes effect whole, so nobody sees half of it.
    std::optional<detail::RowChange> openChange_;
};

}  // namespace tickroom
