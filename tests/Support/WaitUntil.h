#pragma once

#include <functional>

namespace tickroom::test {

// Calls the condition on this thread until it holds. False after 30 s of real time, which only a failing test reaches.
bool WaitUntil(const std::function<bool()>& condition);

}  // namespace tickroom::test
