#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ServerCore/Base/Bytes.h"

// What libFuzzer runs, and what the tests run on its seeds and past findings. A finding is a crash, a hang, a
// sanitizer's report or a failed expectation.

namespace tickroom::test {

struct FuzzTarget {
    std::string_view name;
    // Whether the input was taken as a good one.
    bool (*run)(ConstBytes input);
    std::vector<std::string> (*makeSeeds)();
};

FuzzTarget FramesTarget();
FuzzTarget SnapshotsTarget();
FuzzTarget DatagramsTarget();
FuzzTarget ReplayTarget();
FuzzTarget CheckpointTarget();
FuzzTarget MapTarget();
FuzzTarget LevelTarget();
FuzzTarget ProxyTarget();
FuzzTarget HttpTarget();
FuzzTarget KeysTarget();
FuzzTarget TokenTarget();
FuzzTarget NameTarget();

inline std::array<FuzzTarget, 12> FuzzTargets() {
    return {FramesTarget(), SnapshotsTarget(), DatagramsTarget(), ReplayTarget(), CheckpointTarget(), MapTarget(),
            LevelTarget(),  ProxyTarget(),     HttpTarget(),      KeysTarget(),   TokenTarget(),      NameTarget()};
}

}  // namespace tickroom::test
