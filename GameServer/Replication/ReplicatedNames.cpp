#include "GameServer/Replication/ReplicatedNames.h"

#include <cstdint>
#include <string_view>

namespace tickroom::detail {

ReplicatedNames::ReplicatedNames(const ReplicationSchema& schema, const ComponentType& type, const void* component) {
    const auto addOwnFields = [&](const ReplicatedType& replicated) {
        AddFields(replicated, component);
        for (const UntypedField& field : replicated.fields) fields_.push_back(&field);
    };
    for (const ReplicatedType& replicated : schema.components_) {
        if (replicated.component == &type) addOwnFields(replicated);
    }
    for (const ReplicatedCollection& collection : schema.collections_) {
        if (collection.type.component != &type) continue;
        if (!collection.place) {
            addOwnFields(collection.type);
            continue;
        }
        const ConstBytes place = collection.place(component);
        names_[{place.data(), place.size()}] = collection.type.name;
        collection.eachRow(component, [&](std::int64_t, std::string_view, const void* row) {
            AddFields(collection.type, row);
            return true;
        });
    }
}

void ReplicatedNames::AddFields(const ReplicatedType& type, const void* value) {
    for (const UntypedField& field : type.fields) {
        if (!field.place) continue;
        const ConstBytes place = field.place(value);
        names_[{place.data(), place.size()}] = field.description.name;
    }
}

std::string_view ReplicatedNames::Of(ConstBytes place) const {
    const auto found = names_.find({place.data(), place.size()});
    return found == names_.end() ? std::string_view() : found->second;
}

}  // namespace tickroom::detail
