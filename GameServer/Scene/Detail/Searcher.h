#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "GameServer/Physics/NearestQuery.h"
#include "GameServer/Scene/ObjectRecord.h"

namespace tickroom::detail {

// Gathers the searches that scripts ask for, and answers many at once on the scene's workers. The scripts hear the
// answers in the order of asking, so the number of workers changes nothing. None is left at the end of a tick, and so
// none is ever saved.
class Searcher {
public:
    // One more is answered at once.
    static constexpr std::size_t kMostGathered = 100'000;

    using Answer = std::function<void(GameObject)>;

    explicit Searcher(SceneState& scene) : scene_(scene) {}

    // From now until AnswerAll, searches wait. At any other time each is answered at once.
    void Gather() { isGathering_ = true; }
    void Add(Attachment& script, const Search& search, Answer answer);
    void AnswerAll();

private:
    struct Pending {
        Attachment* script;
        Search search;
        Answer answer;
    };

    void AnswerNow(const std::vector<Pending>& searches);

    SceneState& scene_;
    bool isGathering_ = false;
    std::vector<Pending> gathered_;
};

}  // namespace tickroom::detail
