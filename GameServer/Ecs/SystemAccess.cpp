#include "GameServer/Ecs/SystemAccess.h"

#include "GameServer/Ecs/Commands.h"
#include "GameServer/Ecs/Detail/QueryState.h"

namespace tickroom {

SystemAccess::SystemAccess(World& world) : world_(world) {}

SystemAccess::~SystemAccess() = default;

Commands& SystemAccess::UseCommands() {
    if (!commands_) commands_ = std::make_unique<Commands>(world_);
    return *commands_;
}

World& SystemAccess::UseWorld() {
    usesWorld_ = true;
    return world_;
}

bool SystemAccess::ConflictsWith(const SystemAccess& other) const {
    if (usesWorld_ || other.usesWorld_) return true;
    for (const Use& ours : uses_) {
        for (const Use& theirs : other.uses_) {
            if ((ours.writes || theirs.writes) && ours.kind == theirs.kind && *ours.type == *theirs.type) return true;
        }
    }
    return false;
}

World& SystemAccess::DeclareQuery(std::span<const detail::Term> terms) {
    for (const detail::Term& term : terms) {
        // Which components an entity has cannot change while the system runs.
        if (term.kind == detail::TermKind::With || term.kind == detail::TermKind::Without) continue;
        uses_.push_back({Kind::Component, term.type->info, term.writes});
    }
    return world_;
}

World& SystemAccess::DeclareSingleton(const std::type_info& type, bool writes) {
    uses_.push_back({Kind::Singleton, &type, writes});
    return world_;
}

}  // namespace tickroom
