#include "Protocol/ReplicatedWorld.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ServerCore/Base/Prefetch.h"
#include "Tickroom.pb.h"

namespace tickroom {
namespace {

using Kind = RecordType::Field::Kind;

std::uint32_t Unzigzag(std::uint32_t word) {
    return word >> 1 ^ (0 - (word & 1));
}

std::span<const std::uint32_t> WordsOf(const google::protobuf::RepeatedField<std::uint32_t>& field) {
    return field.empty() ? std::span<const std::uint32_t>() : std::span(field.data(), field.size());
}

// A number as it was sent.
struct SentNumber {
    const RecordType::Field* field = nullptr;
    // With its rest, modulo 2^64.
    std::uint64_t bits = 0;
    std::size_t restHalves = 0;
};

SentNumber FindNumber(const Record& record, std::string_view name) {
    SentNumber found;
    std::size_t foundIndex = 0;
    for (std::size_t index = 0, place = 0; place < record.numbers.size(); ++index) {
        const RecordType::Field& field = record.type->fields[index];
        if (field.kind == Kind::Text) continue;
        const std::int32_t number = record.numbers[place++];
        if (!found.field && field.name == name) {
            found = {&field, static_cast<std::uint64_t>(std::int64_t{number})};
            foundIndex = index;
            if (record.type->fields.back().restOf == 0) break;
        } else if (found.field && field.restOf == foundIndex + 1 && found.restHalves < 2) {
            found.bits += std::uint64_t{static_cast<std::uint32_t>(number)} << 32 * found.restHalves++;
        }
    }
    return found;
}

}  // namespace

std::optional<Record> Record::Take(const RecordType& type, std::span<const std::int32_t> numbers,
                                   std::span<const std::string> texts) {
    const auto textCount =
        static_cast<std::size_t>(std::ranges::count(type.fields, Kind::Text, &RecordType::Field::kind));
    const std::size_t numberCount = type.fields.size() - textCount;
    if (numberCount > numbers.size() || textCount > texts.size()) return std::nullopt;
    return Record{&type, numbers.first(numberCount), texts.first(textCount)};
}

double Record::Number(std::string_view field) const {
    const SentNumber sent = FindNumber(*this, field);
    if (!sent.field) return 0;
    if (sent.field->isUnsigned) return static_cast<double>(sent.bits) * sent.field->step;
    return static_cast<double>(static_cast<std::int64_t>(sent.bits)) * sent.field->step;
}

std::int64_t Record::Integer(std::string_view field) const {
    const SentNumber sent = FindNumber(*this, field);
    if (!sent.field || sent.field->step == 1) return static_cast<std::int64_t>(sent.bits);
    return std::llround(Number(field));
}

std::string_view Record::Text(std::string_view field) const {
    for (std::size_t index = 0, place = 0; place < texts.size(); ++index) {
        const RecordType::Field& it = type->fields[index];
        if (it.kind != Kind::Text) continue;
        if (it.name == field) return texts[place];
        ++place;
    }
    return {};
}

Record Thing::Get(std::string_view component) const {
    Record rest{nullptr, numbers, texts};
    for (const std::uint32_t index : components) {
        const Record record = Record::Take(schema->components[index], rest.numbers, rest.texts).value_or(Record{});
        if (schema->components[index].name == component) return record;
        rest = {nullptr, rest.numbers.subspan(record.numbers.size()), rest.texts.subspan(record.texts.size())};
    }
    for (const detail::HeldRows& held : collections) {
        const CollectionType& type = schema->collections[held.collection];
        if (type.shape == CollectionType::Shape::Single && type.row.name == component) return held.rows[0].Fields();
    }
    return {};
}

const char* ReplicatedWorld::SetSchema(Schema schema) {
    const auto isNumber = [](const RecordType::Field& field) { return field.kind == Kind::Number; };
    if (schema.components.empty()) return "a schema without components";
    const std::vector<RecordType::Field>& object = schema.components[0].fields;
    if (object.size() < 5 || !std::all_of(object.begin(), object.begin() + 4, isNumber) ||
        object[4].kind != Kind::Text) {
        return "a schema that does not begin with Object";
    }
    Clear({});
    schema_ = std::move(schema);
    return nullptr;
}

bool ReplicatedWorld::FitsSchema(const Thing& thing) const {
    if (thing.id == 0 || thing.id > kMaxId || thing.components.empty() || thing.components[0] != 0) return false;
    Record rest{nullptr, thing.numbers, thing.texts};
    for (const std::uint32_t index : thing.components) {
        if (index >= schema_.components.size()) return false;
        const std::optional<Record> record = Record::Take(schema_.components[index], rest.numbers, rest.texts);
        if (!record) return false;
        rest = {nullptr, rest.numbers.subspan(record->numbers.size()), rest.texts.subspan(record->texts.size())};
    }
    return rest.numbers.empty() && rest.texts.empty();
}

Thing* ReplicatedWorld::Put(const wire::Thing& sent) {
    Thing thing{sent.id(),
                Find(sent.id()) ? Find(sent.id())->arrival : ++arrivals_,
                &schema_,
                {sent.numbers().begin(), sent.numbers().end()},
                {sent.components().begin(), sent.components().end()},
                {sent.texts().begin(), sent.texts().end()}};
    if (!FitsSchema(thing)) return nullptr;
    if (thing.id >= places_.size()) places_.resize(thing.id + 1);
    if (places_[thing.id] == 0) {
        things_.emplace_back();
        places_[thing.id] = static_cast<std::uint32_t>(things_.size());
    }
    Thing& kept = things_[places_[sent.id()] - 1];
    thing.collections = std::move(kept.collections);
    thing.history = std::move(kept.history);
    kept = std::move(thing);
    return &kept;
}

void ReplicatedWorld::SetCharacter(const wire::Character& own) {
    own_ = {own.thing(), own.speed(), own.radius(), own.blocked_by(), own_.x, own_.y};
}

const char* ReplicatedWorld::Apply(const wire::S_SNAPSHOT& snapshot, const ThingCallback& onEntered,
                                   const ThingCallback& onLeft) {
    if (snapshot.tick() <= tick_) return "a snapshot that is no later than the last";
    if (openChange_) return "a snapshot in the middle of a change to rows";
    tick_ = rowsTick_ = snapshot.tick();
    lastInput_ = snapshot.last_input();
    isPartial_ = snapshot.partial();
    if (snapshot.has_x()) own_.x = snapshot.x();
    if (snapshot.has_y()) own_.y = snapshot.y();
    if (snapshot.has_character()) SetCharacter(snapshot.character());

    for (const std::uint32_t id : snapshot.left()) {
        if (!Find(id)) return "a thing left that was not there";
        Remove(id, onLeft);
    }
    const std::size_t firstNew = things_.size();
    for (const wire::Thing& sent : snapshot.things()) {
        if (!Put(sent)) return "a thing that does not fit the schema";
    }
    if (!ApplyValues(WordsOf(snapshot.values()))) return "values that fit no thing";
    if (!ApplyDeltas(WordsOf(snapshot.deltas()))) return "deltas that fit no thing";

    // Last, so that a callback finds the things that this one refers to.
    for (std::size_t index = firstNew; onEntered && index < things_.size(); ++index) onEntered(things_[index]);
    return nullptr;
}

Thing* ReplicatedWorld::TakeThing(Words& words) {
    const std::uint32_t id = words.front();
    words = words.subspan(1);
    return Find(id) ? &things_[places_[id] - 1] : nullptr;
}

bool ReplicatedWorld::ApplyValues(Words words) {
    while (!words.empty()) {
        Thing* thing = TakeThing(words);
        if (!thing || words.size() < thing->numbers.size()) return false;
        for (std::size_t index = 0; index < thing->numbers.size(); ++index) {
            thing->numbers[index] = static_cast<std::int32_t>(Unzigzag(words[index]));
        }
        words = words.subspan(thing->numbers.size());
    }
    return true;
}

bool ReplicatedWorld::ApplyDeltas(Words words) {
    if (words.size() >= things_.size()) {
        for (const Thing& thing : things_) detail::Prefetch(thing.numbers.data());
    }
    while (!words.empty()) {
        Thing* thing = TakeThing(words);
        const std::size_t masks = thing ? (thing->numbers.size() + 31) / 32 : 0;
        if (!thing || words.size() < masks) return false;
        std::size_t used = masks;
        for (std::size_t group = 0; group < masks; ++group) {
            for (std::uint32_t mask = words[group]; mask != 0; mask &= mask - 1) {
                const std::size_t index = 32 * group + std::countr_zero(mask);
                if (index >= thing->numbers.size() || used == words.size()) return false;
                std::int32_t& number = thing->numbers[index];
                number = static_cast<std::int32_t>(static_cast<std::uint32_t>(number) + Unzigzag(words[used++]));
            }
        }
        words = words.subspan(used);
    }
    return true;
}

void ReplicatedWorld::Remove(std::uint32_t id, const ThingCallback& onLeft) {
    const std::uint32_t place = places_[id];
    places_[things_.back().id] = place;
    places_[id] = 0;
    std::swap(things_[place - 1], things_.back());
    const Thing gone = std::move(things_.back());
    things_.pop_back();
    if (onLeft) onLeft(gone);
}

void ReplicatedWorld::Clear(const ThingCallback& onLeft) {
    while (!things_.empty()) Remove(things_.back().id, onLeft);
    tick_ = lastInput_ = rowsTick_ = 0;
    own_ = {};
    openChange_.reset();
}

}  // namespace tickroom
