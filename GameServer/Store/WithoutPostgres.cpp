// In place of Postgres.cpp, when TICKROOM_CLUSTER is off.

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Store/Postgres.h"

namespace tickroom::detail {

Postgres::Value::Value(std::uint64_t /*number*/) {}
Postgres::Value::Value(const std::vector<std::string_view>& /*list*/) {}

Postgres::Postgres(std::string url, std::function<void(Postgres&)> onConnected)
    : url_(std::move(url)), onConnected_(std::move(onConnected)) {}

Postgres::Rows Postgres::Run(const std::string& /*statement*/, std::initializer_list<Value> /*values*/) {
    throw Error("this program was built without PostgreSQL, which needs Linux and TICKROOM_CLUSTER");
}

void Postgres::RunWithNext(const std::string& /*statement*/, std::initializer_list<Value> /*values*/) {}

void Postgres::RollBack() noexcept {}

}  // namespace tickroom::detail
