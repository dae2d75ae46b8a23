#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Ecs/Commands.h"
#include "GameServer/Ecs/Query.h"
#include "GameServer/Ecs/World.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {

inline void PrintTo(Entity entity, std::ostream* out) {
    *out << ToString(entity);
}

namespace ecs_test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

struct Position {
    int x = 0;
};

struct Velocity {
    int x = 0;
};

struct Name {
    std::string text;
};

struct Frozen {};

struct Owned {
    std::unique_ptr<int> value;
};

struct alignas(256) Aligned {
    int value = 0;
};

struct Tally {
    int alive = 0;
    int moves = 0;
};

// Counts its instances and moves, and notices being copied as bytes.
class Counted {
public:
    explicit Counted(Tally& tally) : tally_(tally) { ++tally_.alive; }
    Counted(Counted&& other) noexcept : Counted(other.tally_) { ++tally_.moves; }
    ~Counted() {
        EXPECT_EQ(self_, this);
        --tally_.alive;
    }

private:
    Tally& tally_;
    const Counted* self_ = this;
};

// The message of the Error that the function throws.
template <typename Function>
std::string ErrorOf(Function function) {
    try {
        function();
    } catch (const Error& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

// Makes one pass over the query.
template <typename... Terms>
std::vector<Entity> EntitiesOf(Query<Terms...>& query) {
    std::vector<Entity> entities;
    query.Each([&](Entity entity, auto&&...) { entities.push_back(entity); });
    return entities;
}

}  // namespace ecs_test
}  // namespace tickroom
