// A client's lists and maps: how they are read, and how S_ROWS changes them.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "Protocol/ReplicatedWorld.h"
#include "Tickroom.pb.h"

namespace tickroom {
namespace {

using RowShape = CollectionType::Shape;
using RowKey = std::pair<std::int64_t, std::string_view>;

// Far more than a server sends. It bounds the memory that a change which never ends can take.
constexpr std::size_t kMostRowsOfAChange = 1 << 20;

RowKey KeyOfRow(const ReplicatedRow& row) {
    return {row.key, row.textKey};
}

const detail::HeldRows* FindHeldRows(const Thing& thing, std::string_view name) {
    for (const detail::HeldRows& held : thing.collections) {
        if (thing.schema->collections[held.collection].row.name == name) return &held;
    }
    return nullptr;
}

Record FindRowByKey(std::span<const ReplicatedRow> rows, const RowKey& key) {
    const auto found = std::ranges::lower_bound(rows, key, {}, KeyOfRow);
    return found != rows.end() && KeyOfRow(*found) == key ? found->Fields() : Record{};
}

// False if a row does not fit the type.
bool CollectPiece(const wire::S_ROWS::Change& piece, const CollectionType& type, detail::RowChange& change) {
    for (const std::int64_t key : piece.erased()) change.erased.push_back({.key = key});
    for (const std::string_view key : piece.erased_texts()) change.erased.push_back({.textKey = std::string(key)});
    for (const wire::S_ROWS::Row& sent : piece.rows()) {
        ReplicatedRow row{sent.key(),
                          std::string(sent.text_key()),
                          &type.row,
                          {sent.numbers().begin(), sent.numbers().end()},
                          {sent.texts().begin(), sent.texts().end()}};
        const bool keyFits = type.shape == RowShape::ByText ? row.key == 0 : row.textKey.empty();
        if (!keyFits || row.numbers.size() + row.texts.size() != type.row.fields.size() ||
            !Record::Take(type.row, row.numbers, row.texts)) {
            return false;
        }
        change.rows.push_back(std::move(row));
    }
    return true;
}

// False if the change names a row twice. The rows are in order either way.
bool MergeChange(detail::RowChange& change, std::vector<ReplicatedRow>& rows) {
    std::ranges::sort(change.rows, {}, KeyOfRow);
    if (std::ranges::adjacent_find(change.rows, {}, KeyOfRow) != change.rows.end()) return false;
    if (change.startsEmpty) rows.clear();
    if (!change.erased.empty()) {
        std::ranges::sort(change.erased, {}, KeyOfRow);
        std::erase_if(rows, [&](const ReplicatedRow& row) {
            return std::ranges::binary_search(change.erased, KeyOfRow(row), {}, KeyOfRow);
        });
    }
    const auto oldCount = std::ssize(rows);
    for (ReplicatedRow& row : change.rows) {
        const auto oldEnd = rows.begin() + oldCount;
        const auto found = std::ranges::lower_bound(rows.begin(), oldEnd, KeyOfRow(row), {}, KeyOfRow);
        if (found != oldEnd && KeyOfRow(*found) == KeyOfRow(row)) {
            *found = std::move(row);
        } else {
            rows.push_back(std::move(row));
        }
    }
    std::ranges::inplace_merge(rows, rows.begin() + oldCount, {}, KeyOfRow);
    return true;
}

bool HasKeysOfShape(const std::vector<ReplicatedRow>& rows, RowShape shape) {
    const bool countsFromZero = rows.empty() || (rows.front().key == 0 && rows.back().key == std::ssize(rows) - 1);
    if (shape == RowShape::Single) return rows.size() == 1 && countsFromZero;
    return shape != RowShape::List || countsFromZero;
}

// False if the thing did not have it.
bool DropHeldRows(Thing& thing, std::uint32_t collection) {
    return std::erase_if(thing.collections,
                         [&](const detail::HeldRows& held) { return held.collection == collection; }) > 0;
}

const char* CommitChange(detail::RowChange change, RowShape shape, Thing& thing) {
    auto held = std::ranges::find(thing.collections, change.collection, &detail::HeldRows::collection);
    if (held == thing.collections.end()) {
        if (!change.startsEmpty) return "a change to rows that were not there";
        held = thing.collections.insert(held, {.collection = change.collection});
    }
    if (MergeChange(change, held->rows) && HasKeysOfShape(held->rows, shape)) return nullptr;
    DropHeldRows(thing, change.collection);
    return "rows whose keys do not fit their collection";
}

}  // namespace

bool Thing::Has(std::string_view name) const {
    return Get(name) || FindHeldRows(*this, name) != nullptr;
}

std::span<const ReplicatedRow> Thing::Rows(std::string_view collection) const {
    const detail::HeldRows* held = FindHeldRows(*this, collection);
    return held ? held->rows : std::span<const ReplicatedRow>();
}

Record Thing::FindRow(std::string_view collection, std::int64_t key) const {
    return FindRowByKey(Rows(collection), {key, {}});
}

Record Thing::FindRow(std::string_view collection, std::string_view key) const {
    return FindRowByKey(Rows(collection), {0, key});
}

const char* ReplicatedWorld::Apply(const wire::S_ROWS& rows, const RowsCallback& onRows) {
    for (const wire::S_ROWS::Change& piece : rows.changes()) {
        detail::RowChange change =
            std::exchange(openChange_, std::nullopt)
                .value_or(detail::RowChange{piece.thing(), piece.collection(), piece.starts_empty()});
        if (change.thing != piece.thing() || change.collection != piece.collection()) {
            return "a change to rows in the middle of another";
        }
        const Thing* holder = Find(change.thing);
        // A later snapshot may have overtaken these rows, and have taken their thing away or given its id to another.
        if (rowsTick_ < tick_ && (!holder || holder->history.enteredAt > rowsTick_)) continue;
        if (!holder) return "rows of a thing that is not there";
        if (change.collection >= schema_.collections.size()) return "rows that do not fit the schema";
        Thing& thing = things_[places_[change.thing] - 1];
        const CollectionType& type = schema_.collections[change.collection];

        if (piece.is_gone()) {
            if (!DropHeldRows(thing, change.collection)) continue;
        } else if (!CollectPiece(piece, type, change)) {
            return "rows that do not fit the schema";
        } else if (change.rows.size() + change.erased.size() > kMostRowsOfAChange) {
            return "a change to too many rows";
        } else if (piece.more()) {
            openChange_ = std::move(change);
            continue;
        } else if (const char* fault = CommitChange(std::move(change), type.shape, thing)) {
            return fault;
        }
        if (onRows) onRows(thing, type.row.name);
    }
    return nullptr;
}

}  // namespace tickroom
