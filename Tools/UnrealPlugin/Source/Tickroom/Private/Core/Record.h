#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "tickroom.h"

namespace tickroom_unreal {

// The fields of one component, row or event. The library frees them in the next poll, and a Blueprint may keep a record
// for longer than that, so the record then turns invalid and reads as 0 or empty.
class Record {
public:
    using Handle = std::weak_ptr<const TickroomRecord>;

    Record() = default;
    explicit Record(Handle handle) : handle_(std::move(handle)) {}

    const Handle& GetHandle() const { return handle_; }
    bool IsValid() const { return Fields() != nullptr; }

    double Number(const std::string& field) const { return tickroom_number(Fields(), field.c_str()); }
    std::int64_t Integer(const std::string& field) const { return tickroom_integer(Fields(), field.c_str()); }
    std::string Text(const std::string& field) const { return tickroom_text(Fields(), field.c_str()); }
    std::int64_t Key() const { return tickroom_key(Fields()); }
    std::string TextKey() const { return tickroom_text_key(Fields()); }

private:
    const TickroomRecord* Fields() const { return handle_.lock().get(); }

    Handle handle_;
};

}  // namespace tickroom_unreal
