#pragma once

#include <gmock/gmock.h>

#include <string>

namespace tickroom::test {

// The URL of a new, empty database, in the PostgreSQL that TICKROOM_TEST_DATABASE names.
std::string NewDatabase();
// From TICKROOM_TEST_REDIS.
std::string RedisUrl();

}  // namespace tickroom::test
