#pragma once

#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace tickroom {

// Starts, names and joins threads, each with a BlockPool of its own. One thread at a time uses it.
class ThreadManager {
public:
    ThreadManager() = default;
    ~ThreadManager() { Join(); }
    ThreadManager(const ThreadManager&) = delete;
    ThreadManager& operator=(const ThreadManager&) = delete;

    void Launch(std::string name, std::function<void()> body);
    // Waits for every body to return; the owner has told them to.
    void Join();

private:
    std::vector<std::thread> threads_;
};

}  // namespace tickroom
