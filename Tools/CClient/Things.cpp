// The things and the records of tickroom.h.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "Tools/CClient/Handle.h"

using namespace tickroom;
using detail::Catching;
using detail::OrEmpty;

namespace {

const Thing* FindThing(const TickroomClient* handle, std::uint32_t id) {
    return handle->client.GetWorld().Find(id);
}

std::span<const ReplicatedRow> RowsOf(const TickroomClient* handle, std::uint32_t id, const char* name) {
    const Thing* thing = FindThing(handle, id);
    return thing ? thing->Rows(OrEmpty(name)) : std::span<const ReplicatedRow>();
}

const TickroomRecord* HandOut(TickroomClient* handle, const TickroomRecord& record) {
    return Catching(handle, [&]() -> const TickroomRecord* { return &handle->records.emplace_back(record); });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are the names of tickroom.h

void tickroom_steer(TickroomClient* client, float move_x, float move_y, float aim_degrees, std::uint32_t buttons) {
    client->client.Steer({move_x, move_y}, aim_degrees, buttons);
}

std::uint32_t tickroom_tick(const TickroomClient* client) {
    return client->client.GetWorld().Tick();
}

std::uint32_t tickroom_own_thing(const TickroomClient* client) {
    return client->client.GetWorld().Own().thing;
}

std::size_t tickroom_thing_count(const TickroomClient* client) {
    return client->client.GetWorld().Things().size();
}

std::uint32_t tickroom_thing_at(const TickroomClient* client, std::size_t index) {
    const std::span<const Thing> things = client->client.GetWorld().Things();
    return index < things.size() ? things[index].id : 0;
}

const char* tickroom_kind(const TickroomClient* client, std::uint32_t thing) {
    const Thing* found = FindThing(client, thing);
    return found ? found->Kind().c_str() : "";
}

bool tickroom_placement(const TickroomClient* client, std::uint32_t thing, TickroomPlacement* placement) {
    const Thing* found = FindThing(client, thing);
    if (!found || !placement) return false;
    const Placement shown = client->client.PlacementOf(*found);
    *placement = {shown.position.x, shown.position.y, shown.height, shown.rotationDegrees};
    return true;
}

bool tickroom_has(const TickroomClient* client, std::uint32_t thing, const char* name) {
    const Thing* found = FindThing(client, thing);
    return found && found->Has(OrEmpty(name));
}

const TickroomRecord* tickroom_component(TickroomClient* client, std::uint32_t thing, const char* name) {
    const Thing* found = FindThing(client, thing);
    const Record fields = found ? found->Get(OrEmpty(name)) : Record();
    return fields ? HandOut(client, {fields}) : nullptr;
}

std::size_t tickroom_row_count(const TickroomClient* client, std::uint32_t thing, const char* name) {
    return RowsOf(client, thing, name).size();
}

const TickroomRecord* tickroom_row(TickroomClient* client, std::uint32_t thing, const char* name, std::size_t index) {
    const std::span<const ReplicatedRow> rows = RowsOf(client, thing, name);
    return index < rows.size() ? HandOut(client, {rows[index].Fields(), &rows[index]}) : nullptr;
}

double tickroom_number(const TickroomRecord* record, const char* field) {
    return record ? record->fields.Number(OrEmpty(field)) : 0;
}

std::int64_t tickroom_integer(const TickroomRecord* record, const char* field) {
    return record ? record->fields.Integer(OrEmpty(field)) : 0;
}

// A record's text is a view of a whole std::string, so a zero follows it.
const char* tickroom_text(const TickroomRecord* record, const char* field) {
    const std::string_view text = record ? record->fields.Text(OrEmpty(field)) : std::string_view();
    return text.empty() ? "" : text.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

std::int64_t tickroom_key(const TickroomRecord* row) {
    return row && row->row ? row->row->key : 0;
}

const char* tickroom_text_key(const TickroomRecord* row) {
    return row && row->row ? row->row->textKey.c_str() : "";
}

// NOLINTEND(readability-identifier-naming)
