#pragma once

#include <typeinfo>
#include <vector>

namespace tickroom::detail {

// Like ComponentType, one constant per type whose address is the key. A singleton never moves, so it asks less.
struct SingletonType {
    const std::type_info* info;
    void (*deleter)(void* value) noexcept;
};

template <typename T>
void Delete(void* value) noexcept {
    delete static_cast<T*>(value);
}

template <typename T>
inline constexpr SingletonType kSingletonType{&typeid(T), &Delete<T>};

// Owns a world's singletons, and destroys the newest first, as it may refer to older ones.
class SingletonTable {
public:
    SingletonTable() = default;
    ~SingletonTable();
    SingletonTable(const SingletonTable&) = delete;
    SingletonTable& operator=(const SingletonTable&) = delete;

    // Owns `value` from here on, also when it throws.
    void Adopt(const SingletonType& type, void* value);

    void* Find(const SingletonType& type) const;
    void* Get(const SingletonType& type) const;

private:
    struct Entry {
        const SingletonType* type;
        void* value;
    };

    std::vector<Entry> entries_;
};

}  // namespace tickroom::detail
