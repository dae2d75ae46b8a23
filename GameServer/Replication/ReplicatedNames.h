#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Replication/ReplicationSchema.h"

namespace tickroom::detail {

// What the schema calls the members of one component, and of the rows of its lists and maps. A save lists members
// without names, so the console asks here, by where each lies in memory. It is valid while the component is unchanged.
class ReplicatedNames {
public:
    ReplicatedNames(const ReplicationSchema& schema, const ComponentType& type, const void* component);

    // Empty if clients do not get that member.
    std::string_view Of(ConstBytes place) const;
    // The fields that clients get of the component itself, whether members or functions.
    const std::vector<const UntypedField*>& Fields() const { return fields_; }

private:
    void AddFields(const ReplicatedType& type, const void* value);

    // By address and size, since a struct has the address of its first member.
    std::map<std::pair<const std::byte*, std::size_t>, std::string_view> names_;
    std::vector<const UntypedField*> fields_;
};

}  // namespace tickroom::detail
