#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "GameServer/Ecs/Entity.h"
#include "ServerCore/Base/Bytes.h"

namespace tickroom {

class SaveWriter;

namespace detail {

template <typename T>
concept Scalar = (std::is_arithmetic_v<T> || std::is_enum_v<T>)&&sizeof(T) <= 8;

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                                     std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

// A struct may hold a vector of its own kind. The limit keeps a damaged save from using up the stack.
inline constexpr std::uint32_t kMaxSavedDepth = 64;

template <typename T>
concept ListsItsMembers = requires {
    T::kSavedMembers;
};

template <typename T>
concept PlanePoint = !ListsItsMembers<T> && sizeof(T) == 2 * sizeof(float) && std::is_same_v<decltype(T::x), float> &&
                     std::is_same_v<decltype(T::y), float>;

// One plain error, in place of the compiler's list of every overload that does not fit.
template <typename T>
void RefuseToSave() {
    static_assert(!std::is_same_v<T, T>,
                  "This type cannot be saved. A struct must list its members, as in: "
                  "static constexpr std::tuple kSavedMembers{&Stack::item, &Stack::count};");
}

// Is told each value that a SaveWriter writes, so that the console can show whatever can be saved.
class SaveListener {
public:
    // A map's keys and values come in turn.
    enum class Group { Struct, Point, List, Map };

    // Before a value that is given to Write: where it lies in memory, by which its name may be found.
    virtual void OnPlace(ConstBytes place) = 0;
    virtual void OnBegin(Group group) = 0;
    virtual void OnEnd() = 0;
    virtual void OnValue(bool value) = 0;
    virtual void OnValue(std::int64_t value) = 0;
    virtual void OnValue(std::uint64_t value) = 0;
    virtual void OnValue(float value) = 0;
    virtual void OnValue(double value) = 0;
    virtual void OnValue(std::chrono::nanoseconds value) = 0;
    virtual void OnValue(Entity value) = 0;
    virtual void OnValue(std::string_view value) = 0;

    template <Scalar T>
    void OnScalar(T value) {
        if constexpr (std::is_enum_v<T>) {
            OnScalar(static_cast<std::underlying_type_t<T>>(value));
        } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, float>) {
            OnValue(value);
        } else if constexpr (std::is_floating_point_v<T>) {
            OnValue(static_cast<double>(value));
        } else {
            OnValue(static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(value));
        }
    }

protected:
    ~SaveListener() = default;
    void ListenTo(SaveWriter& writer);
};

template <typename T>
ConstBytes PlaceOf(const T& value) {
    if constexpr (std::is_unbounded_array_v<T>) {
        return {};
    } else {
        return {reinterpret_cast<const std::byte*>(std::addressof(value)), sizeof(T)};
    }
}

}  // namespace detail

// Turns values into bytes that are the same on every platform. Avoid `long` and `wchar_t`, whose sizes are not.
class SaveWriter {
public:
    // Takes numbers, enumerations, entities, strings, durations, pairs of floats x and y, and structs that list their
    // members. Also vectors, arrays and ordered maps of any of these. A later version may add members at the end of
    // such a list.
    //
    //     static constexpr std::tuple kSavedMembers{&Stack::item, &Stack::count};
    template <typename... Values>
    void Write(const Values&... values) {
        ((listener_ ? listener_->OnPlace(detail::PlaceOf(values)) : void(), WriteAny(values)), ...);
    }

    const std::vector<std::byte>& Bytes() const { return bytes_; }
    void Clear() {
        bytes_.clear();
        depth_ = 0;
    }

private:
    friend class detail::SaveListener;
    using Group = detail::SaveListener::Group;

    template <typename T>
    void WriteAny(const T& value) {
        if constexpr (requires { this->WriteOne(value); }) {
            WriteOne(value);
        } else {
            detail::RefuseToSave<T>();
        }
    }

    template <detail::Scalar T>
    void WriteOne(T value) {
        if (listener_) listener_->OnScalar(value);
        WriteBits(std::bit_cast<detail::BitsOf<T>>(value), sizeof(T));
    }
    template <detail::PlanePoint T>
    void WriteOne(T point) {
        Begin(Group::Point);
        Write(point.x, point.y);
        End();
    }
    void WriteOne(std::chrono::nanoseconds duration);
    void WriteOne(Entity entity);
    void WriteOne(std::string_view text) { WriteOne(AsBytes(text)); }
    void WriteOne(ConstBytes bytes);

    template <typename T>
    void WriteOne(const std::vector<T>& values) {
        if constexpr (std::is_same_v<T, std::byte>) {
            WriteOne(ConstBytes(values));
        } else {
            WriteList<T>(values);
        }
    }
    template <typename T, std::size_t kCount>
    requires(!std::is_same_v<T, std::byte>) void WriteOne(const std::array<T, kCount>& values) { WriteList<T>(values); }

    template <typename T, typename List>
    void WriteList(const List& values) {
        WriteCount(values.size());
        Begin(Group::List);
        for (const T& value : values) WriteAny(value);
        End();
    }

    template <typename Key, typename T, typename Order>
    void WriteOne(const std::map<Key, T, Order>& values) {
        WriteCount(values.size());
        Begin(Group::Map);
        for (const auto& [key, value] : values) Write(key, value);
        End();
    }

    // With its length, by which a reader that knows more members can tell where the saved ones end.
    template <detail::ListsItsMembers T>
    void WriteOne(const T& value) {
        const std::size_t start = BeginSized();
        Begin(Group::Struct);
        std::apply([&](auto... members) { this->Write(value.*members...); }, T::kSavedMembers);
        End();
        EndSized(start);
    }

    void Begin(Group group) {
        if (listener_) listener_->OnBegin(group);
    }
    void End() {
        if (listener_) listener_->OnEnd();
    }
    std::size_t BeginSized();
    void EndSized(std::size_t start);
    void WriteBits(std::uint64_t bits, std::size_t sizeBytes);
    void WriteCount(std::size_t count);

    std::vector<std::byte> bytes_;
    // How many structs are being written.
    std::uint32_t depth_ = 0;
    detail::SaveListener* listener_ = nullptr;
};

}  // namespace tickroom
