#include "GameServer/Console/ReplayViewer.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "GameServer/Console/ReplayProtocol.h"
#include "ServerCore/Base/Files.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kStatusDigits = 3;

// Nothing if the process has ended.
std::optional<HttpResponse> ReadAnswer(ChildProcess& process) {
    std::string line;
    for (std::string more; !(more = process.Read()).empty();) {
        for (std::size_t start = 0; start < more.size();) {
            const std::size_t end = std::min(more.find('\n', start), more.size());
            line.append(more, start, end - start);
            if (end == more.size()) break;
            start = end + 1;
            if (const std::size_t mark = line.find(kReplayAnswerMark); mark != std::string::npos) {
                line.erase(0, mark + kReplayAnswerMark.size());
                const auto status = static_cast<unsigned>(std::stoul(line.substr(0, kStatusDigits)));
                return HttpResponse{status, line.substr(kStatusDigits), "application/json"};
            }
            line.clear();
        }
    }
    return std::nullopt;
}

// Not every standard library can convert between the two clocks yet.
double UnixSecondsOf(std::filesystem::file_time_type time, const Clock& clock) {
    const std::chrono::duration<double> age = std::filesystem::file_time_type::clock::now() - time;
    return (clock.WallNow().time_since_epoch() - age) / std::chrono::duration<double>(1);
}

}  // namespace

ReplayViewer::ReplayViewer(JobSystem& jobs, JobQueue& other, const ConsoleSetup& setup)
    : JobQueue(jobs, "replays"), other_(other), setup_(setup) {}

ConsoleJson ReplayViewer::List(const std::string& text) const {
    std::vector<std::string> names;
    std::error_code error;
    for (const std::filesystem::directory_entry& entry :
         std::filesystem::directory_iterator(setup_.replayFolder, error)) {
        std::string name = PathToUtf8(entry.path().filename());
        if (name.ends_with(".replay") && name.find(text) != std::string::npos) names.push_back(std::move(name));
    }
    // A name begins with the date.
    std::ranges::sort(names, std::greater());
    names.resize(std::min(names.size(), kMostReplaysListed));

    ConsoleJson replays = ConsoleJson::array();
    for (const std::string& name : names) {
        const std::filesystem::path path = setup_.replayFolder / PathFromUtf8(name);
        const std::filesystem::file_time_type modified = std::filesystem::last_write_time(path, error);
        const std::uintmax_t bytes = std::filesystem::file_size(path, error);
        if (!error)
            replays.push_back(
                {{"name", name}, {"bytes", bytes}, {"modified_s", UnixSecondsOf(modified, setup_.view.env.clock)}});
    }
    return {{"recording", setup_.isRecording}, {"replays", std::move(replays)}};
}

HttpResponse ReplayViewer::Ask(const std::string& name, const ConsoleQuery& query) {
    const std::shared_ptr<ChildProcess> process = Open(name);
    closer_.Cancel();
    closer_ = DoTimer(kIdleTime, &ReplayViewer::Close);
    TimerHandle limit = other_.DoTimer(kAnswerTime, [watched = std::weak_ptr(process)] {
        if (const std::shared_ptr<ChildProcess> stuck = watched.lock()) stuck->Kill();
    });
    std::optional<HttpResponse> answer;
    if (process->Write(JsonText(query.values) + "\n")) answer = ReadAnswer(*process);
    limit.Cancel();
    if (answer) return std::move(*answer);
    Close();
    throw Error(
        "the process that plays the replay has crashed, hung or could not start; the command `replay` shows why");
}

std::shared_ptr<ChildProcess> ReplayViewer::Open(const std::string& name) {
    if (!setup_.flags) throw Failure("only a program that calls RunServer can play replays here");
    const std::lock_guard lock(mutex_);
    if (hasStopped_) throw Failure("the server is stopping", Reason::Shutdown);
    if (process_ && name == openName_) return process_;

    const std::filesystem::path file = PathFromUtf8(name);
    if (file != file.filename() || !name.ends_with(".replay") || !std::filesystem::exists(setup_.replayFolder / file))
        throw Failure("there is no such replay", Reason::NotFound);
    std::vector<std::string> arguments = *setup_.flags;
    arguments.insert(arguments.end(),
                     {"replay", PathToUtf8(std::filesystem::absolute(setup_.replayFolder / file)), kForConsoleFlag});
    process_ = std::make_shared<ChildProcess>(PathOfThisProgram(), arguments);
    openName_ = name;
    return process_;
}

void ReplayViewer::Close() {
    const std::lock_guard lock(mutex_);
    process_.reset();
}

void ReplayViewer::Stop() {
    const std::lock_guard lock(mutex_);
    hasStopped_ = true;
    if (process_) process_->Kill();
}

}  // namespace tickroom::detail
