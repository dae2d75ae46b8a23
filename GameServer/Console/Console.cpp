#include "GameServer/Console/Console.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "GameServer/Console/ConsoleRequest.h"
#include "GameServer/Console/LobbyJson.h"
#include "GameServer/Console/PageFiles.h"
#include "GameServer/Console/PictureWriter.h"
#include "GameServer/Console/Playground.h"
#include "GameServer/Console/ProfileJson.h"
#include "GameServer/Console/ReplayViewer.h"
#include "GameServer/Console/SceneJson.h"
#include "GameServer/Lobby/Lobby.h"
#include "GameServer/Login/GuestAuthenticator.h"
#include "GameServer/Login/Secrets.h"
#include "GameServer/Room/PlayRoom.h"
#include "ServerCore/Job/JobSystem.h"

namespace tickroom::detail {
namespace {

constexpr std::string_view kPagePath = "/console/";

std::string MakeLoginSecret() {
    SecureRandom random;
    return MakeToken(random);
}

// Lets in a guest who knows the console's secret, which never leaves the server.
class PlaygroundAuthenticator final : public Authenticator {
public:
    explicit PlaygroundAuthenticator(std::string secret) : secret_(std::move(secret)) {}

    Identity Authenticate(const Credentials& credentials) override {
        if (!AreEqualSecrets(credentials.secret, secret_))
            throw LoginRefused("that way to log in is the console's own");
        return GuestAuthenticator().Authenticate(credentials);
    }

private:
    const std::string secret_;
};

// If the queue refuses the job, the request is dropped, and so answers by itself.
void Serve(JobQueue& queue, const SharedRequest& request, std::function<void()> job) {
    queue.DoAsync([request, serve = std::move(job)] { request->Try(serve); });
}

}  // namespace

// Takes each request to the queues that have its answer. A room only copies what is asked of it, and the console's own
// threads, which give way to the rooms, make the JSON.
class Console::Routes {
public:
    Routes(const ConsoleSetup& setup, const std::string& loginSecret)
        : setup_(setup),
          jobs_(setup.view.env,
                {.workers = 2, .stuckAfter = 2 * ReplayViewer::kAnswerTime, .name = "console", .isBackground = true}),
          writing_(std::make_shared<JobQueue>(jobs_, "console")),
          playground_(std::make_shared<Playground>(jobs_, setup, loginSecret)),
          replays_(std::make_shared<ReplayViewer>(jobs_, *writing_, setup)) {}

    void Route(const SharedRequest& request) {
        if (!RouteToLobby(request) && !RouteToRoom(request) && !RouteToPlayground(request) && !RouteToReplays(request))
            throw Failure("there is no such route", Reason::NotFound);
    }

    void Stop() {
        replays_->Stop();
        playground_->DoEssential(&Playground::RemoveAll);
        jobs_.Stop();
    }

private:
    static void AnswerOn(JobQueue& queue, const SharedRequest& request, std::function<ConsoleJson()> answer) {
        Serve(queue, request, [request, make = std::move(answer)] { request->Answer(make()); });
    }

    bool RouteToLobby(const SharedRequest& request) {
        Lobby& lobby = setup_.view.lobby;
        const ConsoleQuery query = request->Query();
        if (request->Matches("GET", "overview")) {
            AnswerOn(lobby, request, [this] { return OverviewAsJson(setup_.view, setup_.gameName); });
        } else if (request->Matches("GET", "players")) {
            AnswerOn(lobby, request, [&lobby, query] { return FindPlayers(lobby, query.Text("search")); });
        } else if (request->Matches("GET", "rooms")) {
            AnswerOn(lobby, request, [&lobby, query] {
                return FindRooms(lobby, query.Text("search"), query.Text("order") == "slowest");
            });
        } else {
            return false;
        }
        return true;
    }

    bool RouteToRoom(const SharedRequest& request) {
        if (request->Matches("GET", "rooms/*/picture")) {
            const ConsoleQuery query = request->Query();
            const PlayerId viewer = query.Number("player").value_or(0);
            Inspect(request, [this, request, viewer, scenery = query.Text("scenery")](const RoomSight& room) {
                const auto picture = std::make_shared<const RoomPicture>(RoomPicture::Take(room, viewer));
                AnswerOn(*writing_, request, [this, picture, scenery] { return pictures_.Write(*picture, scenery); });
            });
        } else if (request->Matches("GET", "rooms/*/things/*")) {
            Inspect(request, [this, request](const RoomSight& room) {
                const auto object = std::make_shared<const ConsoleJson>(
                    ObjectAsJson(room.scene, setup_.game.Replication(), request->Argument(1)));
                Serve(*writing_, request, [request, object] { request->Answer(*object); });
            });
        } else if (request->Matches("GET", "rooms/*/profile")) {
            Profile(request, ProfileAsJson);
        } else if (request->Matches("GET", "rooms/*/trace")) {
            Profile(request, ProfileAsTrace);
        } else {
            return false;
        }
        return true;
    }

    // Runs the function in a job of the room that the request's first argument names.
    void InRoom(const SharedRequest& request, std::function<void(PlayRoom&)> function) {
        Lobby& lobby = setup_.view.lobby;
        Serve(lobby, request, [&lobby, request, job = std::move(function)] {
            const Listing* listing = lobby.Rooms().Seats().Find(request->Argument(0));
            if (!listing) throw Failure("there is no room with that id on this server", Reason::NotFound);
            Serve(*listing->room, request, [&room = *listing->room, job] { job(room); });
        });
    }

    void Inspect(const SharedRequest& request, std::function<void(const RoomSight&)> look) {
        InRoom(request, [inspect = std::move(look)](PlayRoom& room) { room.Inspect(inspect); });
    }

    void Profile(const SharedRequest& request, ConsoleJson (*write)(const ProfileReport&)) {
        InRoom(request, [this, request, write](PlayRoom& room) {
            AnswerOn(*writing_, request, [write, report = room.Profile()] { return write(report); });
        });
    }

    bool RouteToPlayground(const SharedRequest& request) {
        Playground& playground = *playground_;
        if (request->Matches("GET", "playground")) {
            AnswerOn(playground, request, [&playground] { return playground.Describe(); });
        } else if (request->Matches("POST", "playground/players")) {
            AnswerOn(playground, request, [&playground, request] { return playground.AddPlayer(request->Body()); });
        } else if (request->Matches("POST", "playground/players/*/*")) {
            AnswerOn(playground, request, [&playground, request] {
                return playground.Act(request->Argument(0), request->Argument(1), request->Body());
            });
        } else {
            return false;
        }
        return true;
    }

    bool RouteToReplays(const SharedRequest& request) {
        ReplayViewer& replays = *replays_;
        ConsoleQuery query = request->Query();
        if (request->Matches("GET", "replays")) {
            AnswerOn(replays, request, [&replays, query] { return replays.List(query.Text("search")); });
            return true;
        }
        if (request->Matches("GET", "replays/*/things/*")) {
            query.values["thing"] = request->Argument(1);
        } else if (!request->Matches("GET", "replays/*/picture")) {
            return false;
        }
        Serve(replays, request,
              [&replays, request, query] { request->Answer(replays.Ask(request->Argument(0), query)); });
        return true;
    }

    const ConsoleSetup& setup_;
    JobSystem jobs_;
    const std::shared_ptr<JobQueue> writing_;
    PictureWriter pictures_;  // belongs to that queue
    const std::shared_ptr<Playground> playground_;
    const std::shared_ptr<ReplayViewer> replays_;
};

Console::Console(ConsoleSetup setup) : setup_(std::move(setup)), loginSecret_(MakeLoginSecret()) {}

Console::~Console() = default;

const char* Console::LoginMethod() {
    return Playground::kLoginMethod;
}

std::shared_ptr<Authenticator> Console::MakeAuthenticator() const {
    return std::make_shared<PlaygroundAuthenticator>(loginSecret_);
}

std::optional<HttpResponse> Console::FindFile(const HttpRequest& request) const {
    if (request.method != "GET" && request.method != "HEAD") return std::nullopt;
    // Relative, so that it also holds behind a proxy that adds a prefix.
    if (request.path == "/" || request.path == "/console")
        return HttpResponse{.status = 302, .headers = {{"Location", "console/"}}};
    if (!request.path.starts_with(kPagePath)) return std::nullopt;
    const std::string name = request.path == kPagePath ? "index.html" : request.path.substr(kPagePath.size());
    const std::span<const PageFile> files = ConsolePageFiles();
    const auto file = std::ranges::find(files, name, &PageFile::name);
    if (file == files.end()) return std::nullopt;
    // The page shows players' text while it holds the token, so it may run and load nothing but its own files.
    return HttpResponse{
        200,
        std::string(file->contents),
        ContentTypeOf(name),
        {{"Cache-Control", "no-cache"},
         {"Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"}}};
}

void Console::Answer(const HttpRequest& request, Respond respond) {
    const auto shared = std::make_shared<ConsoleRequest>(request, std::move(respond));
    shared->Try([&] {
        const std::lock_guard lock(mutex_);
        if (hasStopped_) throw Failure("the server is stopping", Reason::Shutdown);
        if (!routes_) routes_ = std::make_unique<Routes>(setup_, loginSecret_);
        routes_->Route(shared);
    });
}

void Console::Stop() {
    {
        const std::lock_guard lock(mutex_);
        hasStopped_ = true;
    }
    if (routes_) routes_->Stop();
}

}  // namespace tickroom::detail
