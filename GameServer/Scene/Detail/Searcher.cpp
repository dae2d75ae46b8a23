#include "GameServer/Scene/Detail/Searcher.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "GameServer/Scene/Detail/SceneState.h"

namespace tickroom::detail {

void Searcher::Add(Attachment& script, const Search& search, Answer answer) {
    RequireBetween(search.range, 0, kMaxCoordinate, "a search's range");
    if (!answer) throw Error("a search needs a function for its answer");
    if (isGathering_ && gathered_.size() < kMostGathered) {
        gathered_.push_back({&script, search, std::move(answer)});
    } else {
        AnswerNow({{&script, search, std::move(answer)}});
    }
}

void Searcher::AnswerAll() {
    isGathering_ = false;
    if (!gathered_.empty()) AnswerNow(std::exchange(gathered_, {}));
}

// An attachment and its object's record last until the end of the tick, whatever an answer does to them.
void Searcher::AnswerNow(const std::vector<Pending>& searches) {
    const auto isListening = [](const Attachment& script) { return script.live && !script.owner->doomed; };
    const PhysicsWorld& physics = scene_.physics.Current();
    std::vector<NearestQuery> queries(searches.size());
    for (std::size_t index = 0; index < searches.size(); ++index) {
        const auto& [script, search, answer] = searches[index];
        if (!isListening(*script)) continue;
        const ObjectRecord& asker = *script->owner;
        const Vec2 from =
            asker.body ? physics.GetBody(asker.body).position : scene_.objects.WorldTransform(asker).position;
        if (IsFinite(from))
            queries[index] = {from, search.range, search.mask, search.hiddenBy,
                              (asker.host ? *asker.host : asker).body};
    }
    scene_.physics.FindNearest(queries);

    for (std::size_t index = 0; index < searches.size(); ++index) {
        const Pending& pending = searches[index];
        if (!isListening(*pending.script)) continue;
        const GameObject found = scene_.HandleOf(Entity::FromBits(queries[index].userData.value_or(Entity().ToBits())));
        scene_.attachments.Guard(*pending.script->owner, pending.script, "the answer to a search",
                                 [&] { pending.answer(found); });
    }
}

}  // namespace tickroom::detail
