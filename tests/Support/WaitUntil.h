#pragma once

#include <functional>

namespace tickroom::test {

// Polls the condition. False when it has not held within 30 s of real time.
bool WaitUntil(const std::function<bool()>& condition);

}  // namespace tickroom::test
