#include "GameServer/Physics/Detail/Stepper.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "GameServer/Physics/Detail/FirstImpact.h"

namespace tickroom::detail {
namespace {

// After so many in one step, a continuous body loses the rest of its way.
constexpr int kMaxBounces = 8;
constexpr std::uint64_t kNoKey = ~std::uint64_t{0};

std::uint64_t KeyOf(const Contact& contact) {
    return std::uint64_t{contact.first.slot} << 32 | contact.second.slot;
}

// A slot may have gone to another collider, or a collider may have become a trigger.
bool IsSame(const Contact& left, const Contact& right) {
    return left.first == right.first && left.second == right.second && left.isTrigger == right.isTrigger;
}

// Hands out the contacts of a sorted list, the first of each key.
class Cursor {
public:
    explicit Cursor(std::span<const Contact> contacts) : rest_(contacts) {}

    std::uint64_t Key() const { return rest_.empty() ? kNoKey : KeyOf(rest_.front()); }
    const Contact* Take(std::uint64_t key) {
        const Contact* taken = Key() == key ? rest_.data() : nullptr;
        while (Key() == key) rest_ = rest_.subspan(1);
        return taken;
    }

private:
    std::span<const Contact> rest_;
};

}  // namespace

std::span<const ContactEvent> Stepper::Step(float seconds, TaskRunner& tasks) {
    ++steps_;
    previous_.swap(contacts_);
    contacts_.clear();
    crossed_.clear();
    slowestBounce_ = 2 * Length(settings_.gravity) * seconds;

    Accelerate(seconds);
    HoldRestingBodies();
    Move(seconds);
    FindContacts(tasks);
    Resolve();
    Report();
    return events_;
}

void Stepper::Accelerate(float seconds) {
    for (const std::uint32_t slot : store_.Moving()) {
        Body& body = store_.BodyAt(slot).body;
        if (body.type == BodyType::Dynamic) {
            const Vec2 acceleration = settings_.gravity * body.gravityScale + body.force / body.mass;
            body.velocity = ClampToWorld((body.velocity + acceleration * seconds) / (1 + body.drag * seconds));
        }
        body.force = {};
        body.grounded = false;
    }
}

// A body that is pressed against a surface does not sink in first: it would meet the side of the next tile down there.
void Stepper::HoldRestingBodies() {
    solver_.Begin(slowestBounce_);
    for (const Contact& contact : previous_) {
        if (!store_.Holds(contact.first) || !store_.Holds(contact.second)) continue;
        const ColliderRecord& first = store_.ColliderAt(contact.first.slot);
        const ColliderRecord& second = store_.ColliderAt(contact.second.slot);
        if (first.collider.isTrigger || second.collider.isTrigger) continue;
        if (const std::optional<Touch> touch = TouchOf(first, second))
            solver_.AddWithEdges(first, second, *touch, settings_.contactSkin);
    }
    solver_.DropHiddenWalls(settings_.contactSkin / 2);
    solver_.SolveVelocities(settings_.solverIterations);
}

void Stepper::Move(float seconds) {
    continuous_.clear();
    for (const std::uint32_t slot : store_.Moving()) {
        const Body& body = store_.BodyAt(slot).body;
        if (body.continuous) {
            continuous_.push_back(slot);
            if (slot >= journeys_.size()) journeys_.resize(slot + 1);
            journeys_[slot] = {body.position, body.velocity * seconds};
        } else if (body.velocity != Vec2{}) {
            store_.PlaceBody(slot, body.position + body.velocity * seconds);
        }
    }
    // One after another, each against the rest where they are by then. Those that stop for nothing go first.
    std::ranges::sort(continuous_, {},
                      [&](std::uint32_t slot) { return std::pair(store_.BodyAt(slot).body.type, slot); });
    for (const std::uint32_t slot : continuous_) {
        Sweep(slot, seconds);
        journeys_[slot].travel = store_.BodyAt(slot).body.position - journeys_[slot].start;
    }
}

// Where another continuous body stands during a sweep says too little: one that flies ahead would be run into.
bool Stepper::MeetOnTheWay(const ColliderRecord& ours, const Leg& leg, const ColliderRecord& other) const {
    const Body& body = store_.BodyAt(other.body).body;
    if (!Meet(ours, other)) return false;
    if (!body.continuous || body.type == BodyType::Static) return true;
    const Journey& journey = journeys_[other.body];
    const Shape then = other.placed.MovedBy(journey.start + journey.travel * (1 - leg.share) - body.position);
    return Collide(ours.placed, then) || Cast(ours.placed, leg.displacement - journey.travel * leg.share, then);
}

void Stepper::Sweep(std::uint32_t slot, float seconds) {
    const BodyRecord& record = store_.BodyAt(slot);
    const auto forEachCollider = [&](auto visit) {
        for (std::uint32_t own = record.firstCollider; own != kNoSlot; own = store_.ColliderAt(own).next) visit(own);
    };

    // It sweeps a slightly smaller shape, so that one which rests on tiles clears the side of the next.
    const float inset = settings_.contactSkin / 4;
    float share = 1;
    for (int bounce = 0; bounce < kMaxBounces && record.body.velocity != Vec2{}; ++bounce) {
        const Vec2 displacement = record.body.velocity * (seconds * share);
        const Leg leg{displacement, share};
        std::optional<SlotImpact> first;
        std::uint32_t striker = kNoSlot;
        forEachCollider([&](std::uint32_t own) {
            const ColliderRecord& ours = store_.ColliderAt(own);
            if (ours.collider.isTrigger || record.body.type != BodyType::Dynamic) return;
            const auto blocks = [&](const ColliderRecord& other) {
                return !other.collider.isTrigger && MeetOnTheWay(ours, leg, other);
            };
            Shape core = ours.placed;
            if (!core.outline)
                core.halfSize = {std::max(core.halfSize.x - inset, 0.0F), std::max(core.halfSize.y - inset, 0.0F)};
            const std::optional<SlotImpact> found = FirstImpact(store_, core, displacement, ours.collider.mask, blocks);
            if (!found || (first && first->impact.fraction <= found->impact.fraction)) return;
            first = found;
            striker = own;
        });

        const float fraction = first ? FractionLeavingGap(first->impact, displacement, 3 * inset) : 1;
        forEachCollider([&](std::uint32_t own) { NoteCrossings(own, leg, fraction); });
        store_.PlaceBody(slot, record.body.position + displacement * fraction);
        if (!first) return;

        const Touch touch{first->impact.point, -first->impact.normal, 0};
        crossed_.push_back(MakeContact(striker, first->slot, touch));
        solver_.Begin(slowestBounce_);
        solver_.Add(store_.ColliderAt(striker), store_.ColliderAt(first->slot), touch);
        solver_.SolveVelocities(1);
        share *= 1 - fraction;
    }
}

// What does not stop the collider: triggers, and for a kinematic body everything.
void Stepper::NoteCrossings(std::uint32_t collider, const Leg& leg, float fraction) {
    const Vec2 displacement = leg.displacement * fraction;
    const ColliderRecord& ours = store_.ColliderAt(collider);
    const bool passesAll = ours.collider.isTrigger || store_.BodyAt(ours.body).body.type == BodyType::Kinematic;
    store_.Index().Query(
        Path{ours.placed.centre, displacement, ours.placed.Reach()}, ours.collider.mask, [&](std::uint32_t slot) {
            const ColliderRecord& other = store_.ColliderAt(slot);
            if (!(passesAll || other.collider.isTrigger) || !MeetOnTheWay(ours, leg, other)) return;
            if (const std::optional<Touch> atStart = TouchOf(ours, other)) {
                crossed_.push_back(MakeContact(collider, slot, *atStart));
            } else if (const std::optional<Impact> impact = Cast(ours.placed, displacement, other.placed)) {
                crossed_.push_back(MakeContact(collider, slot, {impact->point, -impact->normal, 0}));
            }
        });
}

void Stepper::FindContacts(TaskRunner& tasks) {
    pairs_.clear();
    store_.Index().FindPairs(pairs_, tasks);
    for (auto& [first, second] : pairs_) {
        if (first > second) std::swap(first, second);
    }
    std::ranges::sort(pairs_, {}, [](SlotPair pair) { return std::uint64_t{pair.first} << 32 | pair.second; });

    // The parts are joined in order, so the contacts are the same however many there are.
    constexpr std::size_t kLeastPairsInAPart = 500;
    const std::size_t parts = tasks.PartsFor(pairs_.size(), kLeastPairsInAPart);
    contactsOfParts_.resize(parts - 1);
    const auto find = [&](std::size_t part) {
        std::vector<Contact>& found = part == 0 ? contacts_ : contactsOfParts_[part - 1];
        found.clear();
        for (const auto& [first, second] : PartOf(std::span(pairs_), part, parts)) {
            if (const std::optional<Touch> touch = TouchOf(store_.ColliderAt(first), store_.ColliderAt(second)))
                found.push_back(MakeContact(first, second, *touch));
        }
    };
    tasks.Run(parts, std::cref(find));
    for (const std::vector<Contact>& found : contactsOfParts_)
        contacts_.insert(contacts_.end(), found.begin(), found.end());
}

void Stepper::NoteTouched(const Contact& contact) {
    if (contact.second.slot >= touchedAt_.size()) touchedAt_.resize(contact.second.slot + 1);
    touchedAt_[contact.first.slot] = touchedAt_[contact.second.slot] = steps_;
}

void Stepper::Restore(std::span<const Contact> contacts) {
    std::vector<Contact> restored;
    for (const Contact& contact : contacts) {
        restored.push_back(MakeContact(store_.SlotOf(contact.first), store_.SlotOf(contact.second), contact.touch));
        restored.back().isTrigger = contact.isTrigger;
    }
    contacts_ = std::move(restored);
    std::ranges::stable_sort(contacts_, {}, KeyOf);
    for (const Contact& contact : contacts_) NoteTouched(contact);
}

void Stepper::Resolve() {
    const Vec2 up = settings_.Up();
    solver_.Begin(slowestBounce_);
    for (const Contact& contact : contacts_) {
        NoteTouched(contact);
        if (contact.isTrigger) continue;

        const ColliderRecord& first = store_.ColliderAt(contact.first.slot);
        const ColliderRecord& second = store_.ColliderAt(contact.second.slot);
        if (solver_.AddWithEdges(first, second, contact.touch, settings_.contactSkin)) continue;
        NoteGround(store_.BodyAt(first.body).body, -contact.touch.normal, up);
        NoteGround(store_.BodyAt(second.body).body, contact.touch.normal, up);
    }
    solver_.DropHiddenWalls(settings_.contactSkin / 2);
    solver_.NoteGrounded(up);
    solver_.SolveVelocities(settings_.solverIterations);
    solver_.SolvePositions(settings_.solverIterations);
}

void Stepper::Report() {
    std::ranges::stable_sort(crossed_, {}, KeyOf);
    events_.clear();
    Cursor before(previous_);
    Cursor during(crossed_);
    Cursor after(contacts_);
    for (;;) {
        const std::uint64_t key = std::min({before.Key(), during.Key(), after.Key()});
        if (key == kNoKey) return;
        const Contact* was = before.Take(key);
        const Contact* crossed = during.Take(key);
        const Contact* is = after.Take(key);

        const bool stays = was && is && IsSame(*was, *is);
        if (was && !stays) events_.push_back({ContactPhase::Exit, *was});
        if (is) {
            events_.push_back({stays ? ContactPhase::Stay : ContactPhase::Enter, *is});
        } else if (crossed && !(was && IsSame(*was, *crossed))) {
            events_.push_back({ContactPhase::Enter, *crossed});
            events_.push_back({ContactPhase::Exit, *crossed});
        }
    }
}

bool Stepper::Meet(const ColliderRecord& first, const ColliderRecord& second) const {
    const Collider& one = first.collider;
    const Collider& other = second.collider;
    if (first.body == second.body || (one.mask >> other.layer & other.mask >> one.layer & 1) == 0) return false;
    return one.isTrigger || other.isTrigger || store_.BodyAt(first.body).body.type != BodyType::Static ||
           store_.BodyAt(second.body).body.type != BodyType::Static;
}

// A trigger needs a real overlap, so that one which only borders a wall stays quiet.
std::optional<Touch> Stepper::TouchOf(const ColliderRecord& first, const ColliderRecord& second) const {
    const bool isTrigger = first.collider.isTrigger || second.collider.isTrigger;
    const std::optional<Touch> touch = Collide(first.placed, second.placed, isTrigger ? 0 : settings_.contactSkin);
    return touch && (!isTrigger || touch->depth > 0) && Meet(first, second) ? touch : std::nullopt;
}

Contact Stepper::MakeContact(std::uint32_t first, std::uint32_t second, Touch touch) const {
    if (first > second) {
        std::swap(first, second);
        touch.normal = -touch.normal;
    }
    touch.depth = std::max(touch.depth, 0.0F);
    const ColliderRecord& one = store_.ColliderAt(first);
    const ColliderRecord& other = store_.ColliderAt(second);
    return {store_.ColliderIdAt(first),
            store_.ColliderIdAt(second),
            one.collider.userData,
            other.collider.userData,
            one.collider.isTrigger || other.collider.isTrigger,
            touch};
}

}  // namespace tickroom::detail
