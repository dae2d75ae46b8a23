#pragma once

#include <type_traits>

#include "GameServer/Ecs/SystemAccess.h"
#include "GameServer/Ecs/World.h"

namespace tickroom {

// A system's pointer to one of the world's singletons: Singleton<T> writes it, Singleton<const T> reads it. The
// singleton must exist when the system is added, or Error is thrown then.
template <typename T>
class Singleton {
public:
    explicit Singleton(SystemAccess& access)
        : value_(&access.Declare(SystemAccess::Kind::Singleton, typeid(T), !std::is_const_v<T>)
                      .template GetSingleton<T>()) {}

    T& operator*() const { return *value_; }
    T* operator->() const { return value_; }

private:
    T* value_;
};

}  // namespace tickroom
