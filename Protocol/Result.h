#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "Protocol/Messages.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {

// Why something was not done, in words that a player may be shown. Return it as a Result, or throw it.
class Failure : public Error {
public:
    explicit Failure(const std::string& text, Reason why = Reason::Denied) : Error(text), reason(why) {}
    Failure(const Failure&) = default;
    Failure& operator=(const Failure&) = default;
    // Not inline, so that the class's type information comes from the library, also for code compiled without RTTI.
    ~Failure() override;

    Reason reason;
};

namespace detail {
// Not inline, since a client in a game engine may be compiled without exceptions.
[[noreturn]] void Throw(const Failure& failure);
}  // namespace detail

// The outcome of something that may fail: a value or a Failure. It converts to true if it holds a value.
// Result<> has no value to give, and says only whether something was done.
template <typename T = std::monostate>
class Result {
public:
    using Value = T;

    Result() : value_(std::in_place) {}
    // NOLINTBEGIN(google-explicit-constructor, misc-explicit-constructor): a function returns either as it is
    Result(T value) : value_(std::move(value)) {}
    Result(const Failure& failure) : error(failure.what()), reason(failure.reason) {}
    // NOLINTEND(google-explicit-constructor, misc-explicit-constructor)

    explicit operator bool() const { return value_.has_value(); }
    // These two give the value. If the result is a failure, they throw it as a Failure.
    const T& operator*() const {
        if (!value_) detail::Throw(AsFailure());
        return *value_;
    }
    const T* operator->() const { return &**this; }
    // To pass a failure on as a result of another type.
    Failure AsFailure() const { return Failure(error, reason); }

    // The failure's text and reason. For a value they are empty and Unknown.
    std::string error;
    Reason reason = Reason::Unknown;

private:
    std::optional<T> value_;
};

// Your function for the result of something that takes a while. It is called exactly once.
template <typename T = std::monostate>
using OnResult = std::function<void(Result<T>)>;

}  // namespace tickroom
