#pragma once

#include <cstddef>
#include <functional>

namespace tickroom {

// The interface through which a schedule borrows threads, since it has none of its own. The schedule never waits for
// help that has not begun, so an offer may be taken up late, or never.
class Workers {
public:
    virtual ~Workers() = default;

    // How many threads there are besides the caller's.
    virtual std::size_t HelperCount() const = 0;

    // Any thread. Has some other thread call `help` until it returns false. Each call is one piece of work, and other
    // duties may come between two.
    virtual void Offer(std::function<bool()> help) = 0;
};

}  // namespace tickroom
