#include "ServerCore/Base/ChildProcess.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "ServerCore/Base/Error.h"

// POSIX leaves it to programs to declare this.
extern "C" char** environ;  // NOLINT(readability-redundant-declaration)

namespace tickroom::detail {
namespace {

class Pipe {
public:
    Pipe() {
        if (pipe(ends_.data()) != 0) throw Error("cannot make a pipe: " + std::generic_category().message(errno));
    }
    ~Pipe() {
        CloseReadEnd();
        CloseWriteEnd();
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    int ReadEnd() const { return ends_[0]; }
    int WriteEnd() const { return ends_[1]; }
    void CloseReadEnd() { Close(ends_[0]); }
    void CloseWriteEnd() { Close(ends_[1]); }

private:
    static void Close(int& end) {
        if (end >= 0) close(end);
        end = -1;
    }

    std::array<int, 2> ends_{};
};

// Not every library marks its descriptors to be closed, and a child that kept a player's socket would keep it open.
std::vector<int> InheritableDescriptors() {
    std::vector<int> descriptors;
    std::error_code ignored;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator("/dev/fd", ignored))
        descriptors.push_back(std::stoi(entry.path().filename().string()));
    std::erase_if(descriptors, [](int it) { return it <= STDERR_FILENO || fcntl(it, F_GETFD) != 0; });
    return descriptors;
}

}  // namespace

struct ChildProcess::Native {
    Pipe input;
    Pipe output;
    pid_t id = 0;
};

ChildProcess::ChildProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments)
    : native_(std::make_unique<Native>()) {
    std::vector<std::string> words{program.string()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) argv[index] = words[index].data();
    const std::vector<int> inheritable = InheritableDescriptors();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, native_->input.ReadEnd(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, native_->output.WriteEnd(), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    for (const int descriptor : inheritable) posix_spawn_file_actions_addclose(&actions, descriptor);
    // A server's threads block the signals that stop it, and the child must not take that over.
    sigset_t noSignals;
    sigemptyset(&noSignals);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &noSignals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    const int error = posix_spawn(&native_->id, program.c_str(), &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Error(fmt::format("cannot start {}: {}", words[0], std::generic_category().message(error)));
    native_->input.CloseReadEnd();
    native_->output.CloseWriteEnd();
}

ChildProcess::~ChildProcess() {
    Kill();
    while (waitpid(native_->id, nullptr, 0) < 0 && errno == EINTR) {
    }
}

bool ChildProcess::Write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(native_->input.WriteEnd(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes.remove_prefix(count);
    }
    return true;
}

std::string ChildProcess::Read() {
    std::string bytes(65'536, '\0');
    ssize_t count = 0;
    while ((count = read(native_->output.ReadEnd(), bytes.data(), bytes.size())) < 0 && errno == EINTR) {
    }
    bytes.resize(count < 0 ? 0 : count);
    return bytes;
}

// The id stays the child's until the destructor has waited for it.
void ChildProcess::Kill() {
    kill(native_->id, SIGKILL);
}

}  // namespace tickroom::detail
