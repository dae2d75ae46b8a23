#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "GameServer/Ecs/Events.h"
#include "GameServer/Ecs/Query.h"
#include "GameServer/Ecs/SaveWriter.h"
#include "GameServer/Replication/Networked.h"
#include "GameServer/Scene/GameObject.h"
#include "Protocol/Messages.h"

namespace tickroom {

// Which of the players who see an object get one of its components, lists or maps. See OwnedBy and OnTeam.
enum class ShownTo {
    Everyone,
    // The object's team and its owner.
    Team,
    Owner,
};

namespace detail {

class ComponentMeter;
class ReplicatedNames;
class RowRecorder;

// The reader that fits the description's kind is set.
struct UntypedField {
    RecordType::Field description;
    std::function<double(const void*)> number;
    std::function<std::string_view(const void*)> text;
    std::function<Entity(const void*)> entity;
    // In place of `number`, for a 64-bit integer that is sent exactly.
    std::function<std::uint64_t(const void*)> bits;
    // For a field that is a member: where that lies. By this the console names the members that a save lists.
    std::function<ConstBytes(const void*)> place;
};

template <typename T>
concept WholeNumber = std::is_integral_v<T> || std::is_enum_v<T>;

template <WholeNumber T>
constexpr bool IsUnsigned() {
    if constexpr (std::is_enum_v<T>) {
        return std::is_unsigned_v<std::underlying_type_t<T>>;
    } else {
        return std::is_unsigned_v<T>;
    }
}

// Hands over each value that a world has now, with its object's Networked if it is a component.
using ValueVisitor = std::function<void(const Networked*, const void* value)>;
using ValueSource = std::function<void(const ValueVisitor&)>;

struct ReplicatedType {
    std::string name;
    std::vector<UntypedField> fields;
    std::function<ValueSource(World&)> open;
    std::function<Entity(const void*)> about;
    std::function<Entity(const void*)> to;
    // Null for an event.
    const ComponentType* component = nullptr;
};

// It is given a row with the key that fits the collection's shape, and returns whether to go on.
using RowVisitor = std::function<bool(std::int64_t key, std::string_view textKey, const void* row)>;

struct ReplicatedCollection {
    // The fields are those of a row. Its source gives the components that hold the rows.
    ReplicatedType type;
    CollectionType::Shape shape;
    ShownTo shownTo;
    // Gives those of the components that may have been written to since the last time.
    std::function<ValueSource(World&)> openChanged;
    std::function<void(const void* component, const RowVisitor&)> eachRow;
    // Where the list or the map lies in its component. It is empty for a component that is its own one row.
    std::function<ConstBytes(const void* component)> place;
};

}  // namespace detail

// Describes one value of a T that clients get. The reader is a pointer to a member, or a function of const T&. The
// value may be a number, a bool, an enumeration, an Entity, or a reference to a string. An Entity arrives as a thing
// id. A number is sent as a whole multiple of its step, in 32 bits with a sign, so give a fraction a step such as 0.01.
// A 64-bit integer whose step is 1 is sent exactly.
template <typename T>
struct Field : detail::UntypedField {
    template <typename Reader>
    Field(std::string name, Reader read, double step = 1) {
        using Result = std::invoke_result_t<Reader, const T&>;
        using Value = std::remove_cvref_t<Result>;
        const auto get = [read](const void* value) -> Result {
            return std::invoke(read, *static_cast<const T*>(value));
        };
        description = {std::move(name), RecordType::Field::Kind::Number, step};
        if constexpr (std::is_member_object_pointer_v<Reader>)
            place = [get](const void* value) { return detail::PlaceOf(get(value)); };
        if constexpr (std::is_same_v<Value, Entity>) {
            description.kind = RecordType::Field::Kind::Thing;
            entity = get;
        } else if constexpr (std::is_convertible_v<Result, std::string_view>) {
            static_assert(!std::is_same_v<Result, std::string>, "Return a reference to a string, or a view");
            description.kind = RecordType::Field::Kind::Text;
            text = get;
        } else {
            if constexpr (detail::WholeNumber<Value> && sizeof(Value) == sizeof(std::uint64_t)) {
                if (step == 1) {
                    description.isUnsigned = detail::IsUnsigned<Value>();
                    bits = [get](const void* value) { return static_cast<std::uint64_t>(get(value)); };
                    return;
                }
            }
            number = [get](const void* value) { return static_cast<double>(get(value)); };
        }
    }
};

// Says who gets an event, by pointing to a member of the event. With neither pointer set, everyone in the room does.
template <typename T>
struct Audience {
    // The players who see the object that this member names, even if it was destroyed in the same tick.
    Entity T::*about = nullptr;
    // The player whose avatar this member names.
    Entity T::*to = nullptr;
};

// Lists the components, lists, maps and events that clients get. Clients learn the names and fields when they connect,
// so they need no generated code. GameDefinition::Replication gives the game's schema. Fill it before the server
// starts, since all rooms share it. Passing a limit, or using a name twice, throws Error.
//
// Adding a component here does not save it. For that, register it with GameDefinition::Scenes too.
class ReplicationSchema {
public:
    static constexpr std::size_t kMaxTypes = 256;
    static constexpr std::size_t kMaxFieldsOfAType = 64;
    static constexpr std::size_t kMaxComponentFields = 1024;
    // A longer text is cut. So are texts that together pass the second limit, in one object or event.
    static constexpr std::size_t kMaxTextBytes = 4096;
    static constexpr std::size_t kMaxTextBytesTogether = 16'384;
    // Of one object's list or map. The rows that pass these are left out, which is logged and counted.
    static constexpr std::size_t kMaxRows = 10'000;
    static constexpr std::size_t kMaxCollectionBytes = 262'144;
    static constexpr std::size_t kMaxKeyBytes = 256;

    // A new schema already has the components Object, Avatar and Animator.
    ReplicationSchema();

    // Sends these fields of a component to everyone who sees its object.
    //
    //     schema.AddComponent<Health>("Health", {{"points", &Health::points}, {"shield", &Health::shield, 0.01}});
    template <typename T>
    void AddComponent(std::string name, std::initializer_list<Field<T>> fields = {}) {
        Add(components_, {std::move(name),
                          {fields.begin(), fields.end()},
                          &OpenComponents<T>,
                          {},
                          {},
                          detail::ComponentTypeOf<T>()});
    }

    // Lists, maps and components with a narrower audience are read only in a tick in which their component has been
    // handed out for writing. So the function of such a field must depend on nothing but its argument.

    // Sends a component to only some of those who see its object.
    //
    //     schema.AddComponent<Purse>("Purse", {{"gold", &Purse::gold}}, ShownTo::Owner);
    template <typename T>
    void AddComponent(std::string name, std::initializer_list<Field<T>> fields, ShownTo shownTo) {
        if (shownTo == ShownTo::Everyone) return AddComponent<T>(std::move(name), fields);
        AddCollection<T>(std::move(name), {fields.begin(), fields.end()}, CollectionType::Shape::Single, shownTo,
                         [](const void* component, const detail::RowVisitor& visit) { visit(0, {}, component); });
    }

    // Sends a member of a component that is a vector, an array or the like. Clients are sent the rows that differ from
    // those that were at the same index. A row that is a number, a string or an Entity needs no fields, and gets one
    // called "value".
    //
    //     schema.AddList("Bag", &Bag::stacks, {{"item", &Stack::item}, {"count", &Stack::count}}, ShownTo::Owner);
    template <typename T, typename List>
    void AddList(std::string name, List T::*member, std::initializer_list<Field<typename List::value_type>> fields = {},
                 ShownTo shownTo = ShownTo::Everyone) {
        const auto eachRow = [member](const void* component, const detail::RowVisitor& visit) {
            std::int64_t index = 0;
            for (const typename List::value_type& row : static_cast<const T*>(component)->*member) {
                if (!visit(index++, {}, std::addressof(row))) return;
            }
        };
        AddCollection<T>(std::move(name), FieldsOfRow(fields), CollectionType::Shape::List, shownTo, eachRow,
                         PlaceOfMember(member));
    }

    // The same for a map whose keys are strings, integers or enumerations. Clients are sent the rows that differ from
    // those that had the same key.
    //
    //     schema.AddMap("Goals", &Scoreboard::goalsByName);
    template <typename T, typename Map>
    void AddMap(std::string name, Map T::*member, std::initializer_list<Field<typename Map::mapped_type>> fields = {},
                ShownTo shownTo = ShownTo::Everyone) {
        using Key = typename Map::key_type;
        static_assert(detail::WholeNumber<Key> || std::is_convertible_v<const Key&, std::string_view>,
                      "A key is a string, an integer or an enumeration");
        const auto eachRow = [member](const void* component, const detail::RowVisitor& visit) {
            for (const auto& [key, row] : static_cast<const T*>(component)->*member) {
                if constexpr (detail::WholeNumber<Key>) {
                    if (!visit(static_cast<std::int64_t>(key), {}, std::addressof(row))) return;
                } else {
                    if (!visit(0, key, std::addressof(row))) return;
                }
            }
        };
        const auto shape = detail::WholeNumber<Key> ? CollectionType::Shape::ByNumber : CollectionType::Shape::ByText;
        AddCollection<T>(std::move(name), FieldsOfRow(fields), shape, shownTo, eachRow, PlaceOfMember(member));
    }

    // Sends clients each T that World::Send is given in a room, reliably and in order.
    template <typename T>
    void AddEvent(std::string name, std::initializer_list<Field<T>> fields = {}, Audience<T> audience = {}) {
        const auto open = [](World& world) -> detail::ValueSource {
            return [reader = std::make_shared<EventReader<T>>(world)](const detail::ValueVisitor& visit) {
                reader->Each([&](const T& event) { visit(nullptr, &event); });
            };
        };
        const auto reader = [](Entity T::*member) { return member ? Field<T>("", member).entity : nullptr; };
        Add(events_,
            {std::move(name), {fields.begin(), fields.end()}, open, reader(audience.about), reader(audience.to)});
    }

    // Sets the precision with which x, y and height are sent. The default is 0.5, which suits centimetres.
    void SetPositionStep(double step);

    // For the room's own use.
    const std::vector<detail::ReplicatedType>& Components() const { return components_; }
    const std::vector<detail::ReplicatedType>& Events() const { return events_; }
    Schema Describe() const;

private:
    friend class detail::ComponentMeter;
    friend class detail::ReplicatedNames;
    friend class detail::RowRecorder;

    template <typename T, typename... Filters>
    static detail::ValueSource OpenComponents(World& world) {
        using Holders = Query<const Networked, const T, Without<Inactive>, Without<Disabled<Networked>>,
                              Without<Disabled<T>>, Filters...>;
        return [holders = std::make_shared<Holders>(world)](const detail::ValueVisitor& visit) {
            holders->Each([&](const Networked& networked, const T& value) { visit(&networked, &value); });
        };
    }

    template <typename Row>
    static std::vector<detail::UntypedField> FieldsOfRow(std::initializer_list<Field<Row>> fields) {
        if constexpr (std::is_arithmetic_v<Row> || std::is_enum_v<Row> || std::is_same_v<Row, Entity> ||
                      std::is_same_v<Row, std::string>) {
            if (fields.size() == 0) return {Field<Row>("value", std::identity())};
        }
        return {fields.begin(), fields.end()};
    }

    template <typename T, typename Member>
    static std::function<ConstBytes(const void*)> PlaceOfMember(Member T::*member) {
        return [member](const void* component) { return detail::PlaceOf(static_cast<const T*>(component)->*member); };
    }

    template <typename T, typename EachRow>
    void AddCollection(std::string name, std::vector<detail::UntypedField> fields, CollectionType::Shape shape,
                       ShownTo shownTo, EachRow eachRow, std::function<ConstBytes(const void*)> place = {}) {
        Add({{std::move(name), std::move(fields), &OpenComponents<T>, {}, {}, detail::ComponentTypeOf<T>()},
             shape,
             shownTo,
             &OpenComponents<T, Changed<T>>,
             eachRow,
             std::move(place)});
    }

    void Add(detail::ReplicatedCollection collection);
    bool HasComponentOrCollection(std::string_view name) const;
    void Add(std::vector<detail::ReplicatedType>& list, detail::ReplicatedType type);

    std::vector<detail::ReplicatedType> components_;
    std::vector<detail::ReplicatedType> events_;
    std::vector<detail::ReplicatedCollection> collections_;
};

}  // namespace tickroom
