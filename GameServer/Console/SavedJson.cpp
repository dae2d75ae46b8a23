#include "GameServer/Console/SavedJson.h"

#include <fmt/format.h>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ServerCore/Base/Clock.h"
#include "ServerCore/Base/Lists.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

constexpr std::int64_t kLargestExactInJavaScript = (std::int64_t{1} << 53) - 1;
constexpr std::size_t kMostBytesShown = 256;

// The members of the engine's own types, in the order in which SceneRegistry and GameDefinition list them.
constexpr std::pair<std::string_view, std::string_view> kEnginesMembers[] = {
    {"tickroom.Animator", "controller state requested frame entered finished timeInState timeInFrame parameterCount"},
    {"tickroom.Avatar", "player name"},
    {"tickroom.BoxCollider", "size offset isTrigger layer mask"},
    {"tickroom.Character", "speed radius blockedBy"},
    {"tickroom.CircleCollider", "radius offset isTrigger layer mask"},
    {"tickroom.MapRoute", "points"},
    {"tickroom.MapSource", "shape centre size rotationDegrees isTile id name className layer origin propertyCount"},
    {"tickroom.NavAgent", "speed radius stopDistance target route"},
    {"tickroom.NavAgent.route", "status velocity place destination goal goalIsFor corridor isStale searchedAt"},
    {"tickroom.Navigation", "meshFingerprint scriptNodes agentNodes closedDoorways"},
    {"tickroom.Networked", "kind isEverywhere onlyFor asksCanSee"},
    {"tickroom.OnTeam", "team"},
    {"tickroom.OwnedBy", "avatar"},
    {"tickroom.PlayerInput", "move aimDegrees held pressed released lagTicks"},
    {"tickroom.PolygonCollider", "points isClosed isTrigger layer mask"},
    {"tickroom.Random", "state"},
    {"tickroom.Rigidbody", "isKinematic velocity mass drag restitution gravityScale continuous grounded force"},
    {"tickroom.SceneTime", "tick elapsed scale paused"},
    {"tickroom.StepState", "bytes"},
    {"tickroom.Transform", "position height rotationDegrees scale"},
};

std::vector<std::string> EnginesMembersOf(std::string_view path) {
    const auto* found = std::ranges::find_if(kEnginesMembers, [&](const auto& entry) { return entry.first == path; });
    return found == std::end(kEnginesMembers) ? std::vector<std::string>() : SplitList(found->second, " ");
}

class JsonListener final : public SaveListener {
public:
    JsonListener(std::string_view typeName, const ReplicatedNames* names, std::size_t maxValues)
        : names_(names), maxValues_(maxValues) {
        open_.push_back({Group::Struct, std::string(typeName), ConsoleJson::object(), EnginesMembersOf(typeName)});
    }

    ConsoleJson Listen(const std::function<void(SaveWriter&)>& save) {
        SaveWriter writer;
        ListenTo(writer);
        save(writer);
        while (open_.size() > 1) CloseGroup();
        if (values_ > maxValues_) open_.front().json["values left out"] = values_ - maxValues_;
        return std::move(open_.front().json);
    }

private:
    struct OpenGroup {
        Group group;
        // Such as "tickroom.NavAgent.route".
        std::string path;
        ConsoleJson json;
        std::vector<std::string> memberNames;
        // Of the value that comes next. In a map it is the key, once that has come.
        std::string nextName{};
        bool hasKey = false;
    };

    void OnPlace(ConstBytes place) override {
        OpenGroup& open = open_.back();
        if (open.group == Group::Map || values_ >= maxValues_) return;
        const std::size_t index = open.json.size();
        open.nextName = index < open.memberNames.size() ? open.memberNames[index] : "";
        if (open.nextName.empty() && names_) open.nextName = names_->Of(place);
        if (open.nextName.empty()) open.nextName = fmt::format("#{}", index + 1);
    }

    void OnBegin(Group group) override {
        if (!Admit()) return;
        std::string path = fmt::format("{}.{}", open_.back().path, open_.back().nextName);
        std::vector<std::string> members =
            group == Group::Point ? std::vector<std::string>{"x", "y"} : EnginesMembersOf(path);
        ConsoleJson empty = group == Group::List ? ConsoleJson::array() : ConsoleJson::object();
        open_.push_back({group, std::move(path), std::move(empty), std::move(members)});
    }

    // Once the limit has been passed, the groups that are open stay so until the end.
    void OnEnd() override {
        if (values_ <= maxValues_) CloseGroup();
    }

    bool Admit() { return ++values_ <= maxValues_; }

    void CloseGroup() {
        ConsoleJson finished = std::move(open_.back().json);
        open_.pop_back();
        Add(std::move(finished));
    }

    void OnValue(bool value) override {
        if (Admit()) Add(value);
    }
    void OnValue(std::int64_t value) override {
        if (Admit()) Add(ExactJson(value));
    }
    void OnValue(std::uint64_t value) override {
        if (Admit()) Add(ExactJson(value));
    }
    void OnValue(double value) override {
        if (Admit()) Add(ExactJson(value));
    }
    void OnValue(Entity value) override {
        if (Admit()) Add(ExactJson(value));
    }
    void OnValue(std::chrono::nanoseconds value) override {
        if (Admit()) Add(fmt::format("{} s", ToSeconds(value)));
    }

    // Through its shortest text, so that 0.1 does not become 0.10000000149.
    void OnValue(float value) override {
        if (Admit()) Add(std::isfinite(value) ? ConsoleJson::parse(fmt::format("{}", value)) : ExactJson(value));
    }

    void OnValue(std::string_view value) override {
        if (!Admit()) return;
        if (IsUtf8(value)) return Add(value);
        std::string text = fmt::format("{} bytes: ", value.size());
        for (const char byte : value.substr(0, kMostBytesShown))
            text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
        Add(text);
    }

    void Add(ConsoleJson value) {
        OpenGroup& open = open_.back();
        if (open.group == Group::List) {
            open.json.push_back(std::move(value));
        } else if (open.group == Group::Map && !open.hasKey) {
            open.nextName = value.is_string() ? value.get<std::string>() : JsonText(value);
            open.hasKey = true;
        } else {
            // Not by operator[], which would search all the keys so far.
            open.json.get_ref<ConsoleJson::object_t&>().emplace_back(open.nextName, std::move(value));
            open.hasKey = false;
        }
    }

    const ReplicatedNames* names_;
    const std::size_t maxValues_;
    // So far, with the groups and with those that were left out.
    std::size_t values_ = 0;
    // The outermost first.
    std::vector<OpenGroup> open_;
};

}  // namespace

ConsoleJson SavedAsJson(std::string_view typeName, const ReplicatedNames* names, std::size_t maxValues,
                        const std::function<void(SaveWriter&)>& save) {
    return JsonListener(typeName, names, maxValues).Listen(save);
}

ConsoleJson ExactJson(double number) {
    return std::isfinite(number) ? ConsoleJson(number) : ConsoleJson(fmt::format("{}", number));
}

ConsoleJson ExactJson(std::int64_t number) {
    const bool isExact = number >= -kLargestExactInJavaScript && number <= kLargestExactInJavaScript;
    return isExact ? ConsoleJson(number) : ConsoleJson(std::to_string(number));
}

ConsoleJson ExactJson(std::uint64_t number) {
    const bool isExact = number <= static_cast<std::uint64_t>(kLargestExactInJavaScript);
    return isExact ? ConsoleJson(number) : ConsoleJson(std::to_string(number));
}

ConsoleJson ExactJson(Entity entity) {
    return entity ? ConsoleJson(ToString(entity)) : ConsoleJson();
}

}  // namespace tickroom::detail
