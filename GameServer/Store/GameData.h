#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

#include "GameServer/Store/Transaction.h"
#include "Protocol/Result.h"

namespace tickroom {

class JobQueue;
class SaveQueue;

namespace detail {

template <typename Returned>
struct ValueOfReturned : std::type_identity<Returned> {};
template <typename T>
struct ValueOfReturned<Result<T>> : std::type_identity<T> {};
template <>
struct ValueOfReturned<void> : std::type_identity<std::monostate> {};

// The T of a function that returns a T, a Result<T> or nothing.
template <typename Function>
using TransactionValue = typename ValueOfReturned<std::decay_t<std::invoke_result_t<Function&, Transaction&>>>::type;

}  // namespace detail

// Runs transactions over game data, characters, parcels and leaderboards. Server::Data gives it. Any thread may use it,
// and none of its functions waits. The transaction's function runs later, so have it capture by value.
//
//     server.Data().Transact([=](Transaction& data) -> Result<> {
//         if (!data.CompareAndSet("guild/" + name, std::nullopt, founder)) return Failure("that name is taken");
//         return {};
//     }, done);
//
// The function runs at most once, on the store's thread, and sees every save and transaction that this server asked for
// earlier. Saves wait meanwhile, so it must be brief, and must not call a function of SaveQueue that waits. It returns
// a value, a Result or nothing. `done` is given that on the game queue; without `done`, a failure is logged.
class GameData {
public:
    // Once this many transactions are waiting, the next fails with Reason::Busy.
    static constexpr std::size_t kMaxWaiting = 10'000;

    GameData(const GameData&) = delete;
    GameData& operator=(const GameData&) = delete;

    // Runs a function that may write. No other transaction in the cluster runs at the same time. A success means that
    // its writes are durable. After a failure, whether thrown, returned or the store's, none of them is made. Only
    // Reason::TimedOut leaves that open: this server lost its place in the database before it learnt the outcome.
    template <typename Function>
    void Transact(Function function, OnResult<detail::TransactionValue<Function>> done = {}) {
        Begin(Mode::Write, std::move(function), std::move(done));
    }

    // Runs a function that takes a const Transaction&. It sees one moment of the store, and needs neither a lock nor a
    // commit.
    template <typename Function>
    void Read(Function function, OnResult<detail::TransactionValue<Function>> done) {
        static_assert(std::is_invocable_v<Function&, const Transaction&>, "Read gives a const Transaction&");
        Begin(Mode::Read, std::move(function), std::move(done));
    }

private:
    friend class detail::GameDataAccess;

    enum class Mode { Read, Write, WriteUntilDone };
    using Finish = std::function<void(const std::optional<Failure>&)>;

    GameData(SaveQueue& saves, std::shared_ptr<JobQueue> results, bool hasEngineKeys)
        : saves_(saves), results_(std::move(results)), hasEngineKeys_(hasEngineKeys) {}

    template <typename Function, typename T>
    void Begin(Mode mode, Function function, OnResult<T> done) {
        const auto result = std::make_shared<std::optional<Result<T>>>();
        const auto run = [result, own = std::make_shared<Function>(std::move(function))](Transaction& transaction) {
            if constexpr (std::is_void_v<std::invoke_result_t<Function&, Transaction&>>) {
                (*own)(transaction);
                result->emplace();
            } else if (!result->emplace((*own)(transaction))) {
                throw(*result)->AsFailure();
            }
        };
        Finish finish;
        if (done) {
            finish = [result, tell = std::move(done)](const std::optional<Failure>& failure) {
                tell(failure ? Result<T>(*failure) : std::move(**result));
            };
        }
        Enqueue(mode, run, std::move(finish));
    }

    void Enqueue(Mode mode, std::function<void(Transaction&)> run, Finish finish);

    SaveQueue& saves_;
    const std::shared_ptr<JobQueue> results_;
    const bool hasEngineKeys_;
};

}  // namespace tickroom
