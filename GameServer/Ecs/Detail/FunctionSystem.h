#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "GameServer/Ecs/System.h"

namespace tickroom::detail {

// What a function system keeps for one of its parameters. The index tells equal types apart.
template <std::size_t kIndex, typename T>
struct SystemParameter {
    static_assert(
        std::is_constructible_v<T, SystemAccess&>,
        "A system's parameter is Query<...>&, Singleton<T>, Commands&, World&, Schedule&, or another type that is "
        "constructed from SystemAccess&");
    explicit SystemParameter(SystemAccess& access) : value(access) {}
    T value;
};

template <std::size_t kIndex>
struct SystemParameter<kIndex, Commands> {
    explicit SystemParameter(SystemAccess& access) : value(access.UseCommands()) {}
    Commands& value;
};

template <std::size_t kIndex>
struct SystemParameter<kIndex, World> {
    explicit SystemParameter(SystemAccess& access) : value(access.UseWorld()) {}
    World& value;
};

template <std::size_t kIndex>
struct SystemParameter<kIndex, Schedule> {
    explicit SystemParameter(SystemAccess& access) : value(access.UseSchedule()) {}
    Schedule& value;
};

template <typename Function, typename Indices, typename... Parameters>
class FunctionSystem;

// The parameters are bases rather than a tuple, whose order of construction differs between standard libraries and
// would number the component types differently.
template <typename Function, std::size_t... kIndices, typename... Parameters>
class FunctionSystem<Function, std::index_sequence<kIndices...>, Parameters...> final
    : public System,
      private SystemParameter<kIndices, Parameters>... {
public:
    FunctionSystem([[maybe_unused]] SystemAccess& access, Function function)
        : SystemParameter<kIndices, Parameters>(access)..., function_(std::move(function)) {}

    void Run() override { function_(static_cast<SystemParameter<kIndices, Parameters>&>(*this).value...); }

private:
    Function function_;
};

template <typename... Parameters>
struct Signature {
    template <typename Function>
    using SystemFor =
        FunctionSystem<Function, std::index_sequence_for<Parameters...>, std::remove_cvref_t<Parameters>...>;
};

// These are used only inside decltype.
template <typename... Parameters>
Signature<Parameters...> SignatureOf(void (*)(Parameters...));
template <typename Class, typename... Parameters>
Signature<Parameters...> SignatureOf(void (Class::*)(Parameters...));
template <typename Class, typename... Parameters>
Signature<Parameters...> SignatureOf(void (Class::*)(Parameters...) const);
template <typename Class>
auto SignatureOf(const Class&) -> decltype(SignatureOf(&Class::operator()));

// Returns void and has no `auto` parameter.
template <typename Function>
concept SystemFunction = requires(Function function) {
    detail::SignatureOf(function);
};

template <typename Function>
using FunctionSystemFor = typename decltype(SignatureOf(std::declval<Function>()))::template SystemFor<Function>;

}  // namespace tickroom::detail
