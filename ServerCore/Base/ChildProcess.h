#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tickroom::detail {

// A path that starts this program again. On Linux it does so even if the program's file has been replaced since.
std::filesystem::path PathOfThisProgram();

// Another program, with pipes to its standard input and output. Its standard error is discarded, and it gets none of
// this process's sockets or files. One thread at a time, except for Kill.
class ChildProcess {
public:
    // The arguments are UTF-8, without the program's name. Throws Error.
    ChildProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments);
    // Kills it, and waits until it has gone.
    ~ChildProcess();

    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    // False if it has ended.
    bool Write(std::string_view bytes);
    // Waits for some of its output. The result is empty once it has ended.
    std::string Read();
    // Any thread. A Read that is waiting then returns.
    void Kill();

private:
    struct Native;
    const std::unique_ptr<Native> native_;
};

}  // namespace tickroom::detail
