#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "ServerCore/Job/IntrusiveInbox.h"
#include "ServerCore/Job/Job.h"
#include "ServerCore/Job/TimerHandle.h"

namespace tickroom {

class JobSystem;
class WorkerStatus;

// A list of functions, called jobs, that run one at a time and in order, on whichever worker is free. So state that
// only those jobs touch needs no lock.
// A job never runs inside the call that posts it. A job that throws is logged, and the next one runs.
//
// Create it with std::make_shared. DoAsync, DoEssential and DoTimer throw Error while no std::shared_ptr owns the
// queue, as in its constructor. Every Do function may be called from any thread. It takes a callable or a member
// function of the derived class, followed by arguments, which it copies or moves into the job:
//
//     room->DoAsync([] { ... });
//     room->DoAsync(&Room::Enter, player);
class JobQueue : public std::enable_shared_from_this<JobQueue> {
public:
    static constexpr std::size_t kDefaultCapacity = 100'000;

    // The name appears in the log. The capacity is the number of unfinished jobs at which the queue is full.
    JobQueue(JobSystem& jobs, std::string name, std::size_t capacity = kDefaultCapacity);
    virtual ~JobQueue();
    JobQueue(const JobQueue&) = delete;
    JobQueue& operator=(const JobQueue&) = delete;

    // False when the queue is full: the job is dropped, and counted in jobs.refused.
    template <class Function, class... Args>
    bool DoAsync(Function&& function, Args&&... args) {
        return HasRoom() && Push(Bind(std::forward<Function>(function), std::forward<Args>(args)...), Wake::Yes);
    }

    // Like DoAsync, but never refused. Use it for jobs that must not be lost and whose number something else limits,
    // such as one leave for each session.
    template <class Function, class... Args>
    void DoEssential(Function&& function, Args&&... args) {
        Push(Bind(std::forward<Function>(function), std::forward<Args>(args)...), Wake::Yes);
    }

    // Like DoAsync, but wakes no worker: the job keeps its place in line and runs when another job or a timer gives the
    // queue a turn. For input that has no effect before the next tick.
    template <class Function, class... Args>
    bool DoLazily(Function&& function, Args&&... args) {
        return HasRoom() && Push(Bind(std::forward<Function>(function), std::forward<Args>(args)...), Wake::No);
    }

    // Runs a job after a delay, at a time on the Clock, or on a repeating schedule. Timers are never early, and have a
    // resolution of 1 ms. They end with their queue, which they do not keep alive. Throws Error for a period that is
    // not above zero, and when 10,000,000 timers are pending.
    template <class Function, class... Args>
    TimerHandle DoTimer(Duration delay, Function&& function, Args&&... args) {
        return DoTimer(After(delay), std::forward<Function>(function), std::forward<Args>(args)...);
    }
    template <class Function, class... Args>
    TimerHandle DoTimer(TimePoint deadline, Function&& function, Args&&... args) {
        return StartTimer(deadline, Bind<Runs::Later>(std::forward<Function>(function), std::forward<Args>(args)...));
    }
    template <class Function, class... Args>
    TimerHandle DoTimer(const Every& schedule, Function&& function, Args&&... args) {
        return StartTimer(schedule, Bind<Runs::Often>(std::forward<Function>(function), std::forward<Args>(args)...));
    }

    const std::string& Name() const { return name_; }
    // Jobs posted and not yet finished.
    std::size_t Depth() const;
    // Whether the caller is one of this queue's jobs.
    bool IsCurrent() const;

private:
    friend class GlobalQueue;
    friend class JobSystem;
    friend class JobTimer;

    enum class Wake { No, Yes };
    enum class Runs { Soon, Later, Often };

    template <class Member, class Derived>
    Derived* AsOwnerOf(Member Derived::*) {
        static_assert(std::is_base_of_v<JobQueue, Derived>, "a member function must belong to the queue's own class");
        return static_cast<Derived*>(this);
    }

    // A job that runs once gives its arguments away; a repeating one keeps them for the next run.
    template <Runs HowOften, class Value>
    using Passed = std::conditional_t<HowOften != Runs::Often, std::decay_t<Value>&&, std::decay_t<Value>&>;

    template <Runs HowOften = Runs::Soon, class Function, class... Args>
    std::unique_ptr<Job> Bind(Function&& function, Args&&... args) {
        using Named = std::decay_t<Function>;
        constexpr auto kLife = HowOften == Runs::Soon ? detail::JobLife::Brief : detail::JobLife::Long;
        if constexpr (std::is_member_function_pointer_v<Named>) {
            return detail::MakeJob<Named, kLife>(
                [self = AsOwnerOf(function), function, ... stored = std::forward<Args>(args)]() mutable {
                    (self->*function)(static_cast<Passed<HowOften, Args>>(stored)...);
                });
        } else {
            return detail::MakeJob<Named, kLife>(
                [callable = std::forward<Function>(function), ... stored = std::forward<Args>(args)]() mutable {
                    callable(static_cast<Passed<HowOften, Args>>(stored)...);
                });
        }
    }

    bool HasRoom();
    bool Push(std::unique_ptr<Job> job, Wake wake);
    TimePoint After(Duration delay) const;
    TimerHandle StartTimer(TimePoint deadline, std::unique_ptr<Job> job);
    TimerHandle StartTimer(const Every& schedule, std::unique_ptr<Job> job);

    // Runs jobs until none is left or the slice is spent, then hands the rest back to the GlobalQueue.
    void RunTurn(Duration slice, WorkerStatus& status);
    void RunAndReport(Job& job);
    void RequestTurn();

    JobSystem& jobs_;
    const std::string name_;
    const std::size_t capacity_;

    // Whoever sets scheduled_ hands the queue to the GlobalQueue, and the worker that takes it from there is the only
    // consumer of inbox_ until it clears the flag.
    std::atomic<bool> scheduled_ = false;
    // The two sides count apart, and producers look at the other's count only when the queue seems full. So they share
    // no cache line for each job.
    std::atomic<std::size_t> pushed_ = 0;
    std::atomic<std::size_t> seemsFullAt_ = 0;
    detail::IntrusiveInbox<Job, &Job::next> inbox_;
    std::atomic<std::size_t> finished_ = 0;

    JobQueue* nextReady_ = nullptr;  // these two belong to the GlobalQueue
    std::shared_ptr<JobQueue> heldWhileReady_;
};

}  // namespace tickroom
