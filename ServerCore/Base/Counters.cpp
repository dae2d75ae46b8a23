#include "ServerCore/Base/Counters.h"

namespace tickroom {

Counter& Counters::operator[](std::string_view name) {
    const std::lock_guard lock(mutex_);
    const auto found = counters_.find(name);
    return found != counters_.end() ? found->second : counters_[std::string(name)];
}

std::map<std::string, std::uint64_t> Counters::Snapshot() const {
    const std::lock_guard lock(mutex_);
    std::map<std::string, std::uint64_t> values;
    for (const auto& [name, counter] : counters_) values.emplace(name, counter.Value());
    return values;
}

}  // namespace tickroom
