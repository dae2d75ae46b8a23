#include "Protocol/Result.h"

namespace tickroom {

Failure::~Failure() = default;

void detail::Throw(const Failure& failure) {
    throw Failure(failure);
}

}  // namespace tickroom
