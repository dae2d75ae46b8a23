#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "GameServer/Store/Store.h"
#include "ServerCore/Base/Environment.h"
#include "ServerCore/Job/JobQueue.h"

namespace tickroom {

namespace detail {
class DataCommit;
class SaveQueueAccess;
struct DataTask;
struct DataTasks;
}  // namespace detail

// Writes to a Store without making anyone wait. Server::Saves gives a server's own. Batches become durable in the order
// in which they were given, and all that have gathered during one commit go into the next. A commit that fails is
// logged and tried again, and no callback runs until it has succeeded. A later row replaces an earlier one, so what
// waits is bounded by the number of keys.
//
// Any thread may use it. To make one yourself, use std::make_shared and a JobSystem that may wait for the disk.
// Callbacks run on that JobSystem, which in a server is the store's thread. They must be brief.
class SaveQueue final : public JobQueue {
public:
    // Once this many callbacks are waiting, a write is still made, but its callback is dropped. The counter
    // saves.unacknowledged counts those.
    static constexpr std::size_t kMaxWaitingCallbacks = 1'000'000;

    // The result of Read. Both members are empty if there is no such row.
    struct Reading {
        std::optional<std::string> value;
        std::optional<std::string> failure;
    };

    SaveQueue(JobSystem& jobs, std::unique_ptr<Store> store);

    // Throws Error, and writes nothing, if a key has more than kMaxKeyBytes.
    void Write(WriteBatch batch, std::function<void()> onDurable = {});
    // It sees every earlier Write, durable or not.
    void Read(Shelf shelf, std::string key, std::function<void(Reading)> done);

    // How long the oldest write has waited.
    Duration Lag() const;
    bool IsFailing() const { return isFailing_; }

    // These three wait for the disk, so never call them from a room, a handler or the game queue. The first two throw
    // Error.
    std::optional<std::string> ReadNow(Shelf shelf, const std::string& key);
    template <typename Function>
    auto WithStore(Function function) {
        const std::lock_guard lock(storeMutex_);
        return function(*store_);
    }
    // Tries once to commit all that waits. False if it failed.
    bool CommitNow();

private:
    friend class detail::SaveQueueAccess;

    struct Waiting {
        WriteBatch batch;
        std::vector<std::function<void()>> callbacks;
        std::optional<TimePoint> since;
    };

    // After ReadFailed the saves are committed, but a task has not had its turn.
    enum class Progress { Done, ReadFailed, Failed };

    // These two need mutex_.
    void Add(WriteBatch batch, std::function<void()> onDurable);
    void Schedule();

    void CommitUntilDone();
    Progress CommitOnce();
    // It needs storeMutex_.
    Progress Settle();
    void NoteFailure(const std::string& why);
    void Acknowledge(Waiting saved);
    void FailTasks(bool alsoThoseThatWait);
    void Finish(detail::DataTask task);

    const Environment env_;
    std::atomic<bool> isFailing_ = false;
    Duration retryDelay_{};  // The queue's own.

    std::mutex storeMutex_;  // Held through a commit, and guards what follows. It is taken before mutex_.
    const std::unique_ptr<Store> store_;
    // Between commits it is null, unless the store has yet to say whether the last was made.
    std::shared_ptr<detail::DataCommit> commit_;
    std::uint64_t lastCommit_ = 0;
    bool areTasksFailing_ = false;

    mutable std::mutex mutex_;  // guards what follows
    Waiting waiting_;
    Waiting committing_;  // Whoever holds storeMutex_ may also read it without mutex_.
    std::vector<std::function<void()>> preparations_;
    const std::shared_ptr<detail::DataTasks> tasks_;
    std::uint64_t lastTask_ = 0;
    std::function<void(std::uint64_t player)> onParcel_;
    bool isScheduled_ = false;
};

}  // namespace tickroom
