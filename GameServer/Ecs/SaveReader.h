#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "GameServer/Ecs/SaveWriter.h"

namespace tickroom {

// Reads what a SaveWriter wrote, in the same order. It throws Error if the bytes run out. It does not copy the bytes,
// so they must outlive it.
class SaveReader {
public:
    explicit SaveReader(ConstBytes bytes, std::uint32_t version = 1) : rest_(bytes), version_(version) {}

    // The version that the type was registered with when these bytes were saved.
    std::uint32_t Version() const { return version_; }
    bool AtEnd() const { return rest_.empty(); }

    template <typename... Values>
    void Read(Values&... values) {
        (ReadAny(values), ...);
    }

    template <typename T>
    T Read() {
        T value{};
        ReadAny(value);
        return value;
    }

    // For values that a later version has added at the end. Those that an older save lacks stay as they are.
    template <typename... Values>
    void ReadIfSaved(Values&... values) {
        ((AtEnd() ? void() : ReadAny(values)), ...);
    }

    // Reads the number of entries that follow. That cannot exceed the bytes that are left, so it is safe to reserve so
    // many.
    std::size_t ReadCount();

private:
    template <typename T>
    void ReadAny(T& value) {
        if constexpr (requires { this->ReadOne(value); }) {
            ReadOne(value);
        } else {
            detail::RefuseToSave<T>();
        }
    }

    template <detail::Scalar T>
    void ReadOne(T& value) {
        const auto bits = static_cast<detail::BitsOf<T>>(ReadBits(sizeof(T)));
        if constexpr (std::is_same_v<T, bool>) {
            value = bits != 0;
        } else {
            value = std::bit_cast<T>(bits);
        }
    }
    template <detail::PlanePoint T>
    void ReadOne(T& point) {
        Read(point.x, point.y);
    }
    void ReadOne(std::chrono::nanoseconds& duration) { duration = std::chrono::nanoseconds(Read<std::int64_t>()); }
    void ReadOne(Entity& entity) { entity = Entity::FromBits(Read<std::uint64_t>()); }
    void ReadOne(std::string& text) { text = AsText(Read<ConstBytes>()); }
    // A view into the save.
    void ReadOne(ConstBytes& bytes) { bytes = Take(ReadCount()); }

    template <typename T>
    void ReadOne(std::vector<T>& values) {
        values.clear();
        for (std::size_t count = ReadCount(); count > 0; --count) values.push_back(Read<T>());
    }

    // An array may have grown since it was saved.
    template <typename T, std::size_t kCount>
    void ReadOne(std::array<T, kCount>& values) {
        const std::size_t count = ReadCount();
        RequireRoom(count <= kCount, "an array");
        for (std::size_t index = 0; index < count; ++index) ReadAny(values[index]);
    }

    template <typename Key, typename T, typename Order>
    void ReadOne(std::map<Key, T, Order>& values) {
        values.clear();
        for (std::size_t count = ReadCount(); count > 0; --count) {
            Key key = Read<Key>();
            values.emplace_hint(values.end(), std::move(key), Read<T>());
        }
    }

    template <detail::ListsItsMembers T>
    void ReadOne(T& value) {
        SaveReader inner = TakeStruct();
        std::apply([&](auto... members) { inner.ReadIfSaved(value.*members...); }, T::kSavedMembers);
        RequireRoom(inner.AtEnd(), "a struct");
    }

    SaveReader TakeStruct();
    static void RequireRoom(bool hasRoom, const char* what);
    std::uint64_t ReadBits(std::size_t sizeBytes);
    ConstBytes Take(std::size_t sizeBytes);

    ConstBytes rest_;
    std::uint32_t version_;
    // How many structs this reader is inside.
    std::uint32_t depth_ = 0;
};

}  // namespace tickroom
