#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "GameServer/Host/GameSession.h"
#include "GameServer/Host/GameSessionManager.h"
#include "GameServer/Host/PacketRouter.h"
#include "GameServer/Host/ServerConfig.h"
#include "GameServer/Room/ChatRecorder.h"
#include "Protocol/Packed.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Job/JobSystem.h"
#include "ServerCore/Net/StreamFilter.h"

namespace tickroom {

class Authenticator;
class ChatLog;
class GameData;
class GameDefinition;
class GameMetrics;
class GameRoutes;
class HttpClient;
class SaveQueue;
class ServerService;
class Store;
struct MatchQueue;

namespace detail {
struct ServerParts;
}

// One game server, with its threads, sessions and files. RunServer makes one and gives it to your set-up function.
// Servers share nothing, so a process may hold several. One thread sets a server up, starts it and stops it. Any thread
// may use the accessors.
//
// A function marked "Before Start" throws Error once the server has started. One marked "Once started" throws Error
// until then, and may first be used in OnStart.
//
// Every function that is given to an On... here, and every OnResult, runs on the game queue. So they run one at a time
// and need no lock among themselves, and none of them may wait.
class Server {
public:
    // Throws Error when the back end is not available.
    Server(const Environment& env, const ServerConfig& config);
    // Uses a network that the caller has made and has not started. If the config has no workers, no thread runs the
    // game: the caller turns the network and runs the jobs.
    Server(const Environment& env, const ServerConfig& config, std::unique_ptr<Network> network);
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    // Before Start: serves the packets of a generated handler class. Throws Error if its ids overlap another's.
    template <class Handler>
    void AddPackets() {
        AddHandler({TypeName(typeid(Handler)), Handler::kPackets, &Handler::Dispatch});
    }

    // Before Start: lets handlers call session.Get<Part>(), which makes Part(session, arguments...) on first use.
    template <class Part, class... Arguments>
    void AddSessionPart(Arguments... arguments) {
        AddPartFactory(typeid(Part),
                       [arguments...](GameSession& session) { return std::make_unique<Part>(session, arguments...); });
    }

    // Before Start: has the authenticator check each login that names this method. It may replace a built-in one.
    void AddAuthenticator(const std::string& method, std::shared_ptr<Authenticator> authenticator);
    // Before Start: keeps everything in a store of the game's own, in place of SQLite or PostgreSQL.
    void UseStore(std::unique_ptr<Store> store);

    // Before Start: lets players wait in this queue for a match. Throws Error for a value that is out of range.
    void AddQueue(MatchQueue queue);

    // Before Start: adds a hook that runs once the store is open, and before any client is served. A lone server has
    // its rooms back by then. If the hook throws, so does Start.
    void OnStart(std::function<void()> hook);
    // Before Start: adds a hook that runs before the rooms are saved for a stop. What the hook writes is stored.
    void OnStop(std::function<void()> hook);
    // Before Start. A player logs in when they come online, and out when they have gone for good. A resume, a restart
    // and a move between servers are neither, so in a cluster the two may run on different servers.
    void OnLogin(std::function<void(const NamedPlayer&)> hook);
    void OnLogout(std::function<void(const NamedPlayer&)> hook);

    // Before Start: serves a call, such as Shop::Buy, wherever its player is. Give the result to `reply`, at once or
    // later and from any thread. The client gets a failure if the function throws, drops `reply` or takes longer than
    // call_timeout_s. A call that needs a scene belongs in RoomType::OnCall. Start throws if both serve one call.
    template <typename Call>
    void OnCall(
        std::function<void(PlayerId, const typename Call::Request&, OnResult<typename Call::Reply> reply)> serve) {
        AddCall(std::string(Call::kName),
                [typed = std::move(serve)](PlayerId player, const std::string& bytes, OnResult<std::string> reply) {
                    typed(player, *detail::ParseMessage<typename Call::Request>(bytes),
                          [send = std::move(reply)](const Result<typename Call::Reply>& result) {
                              send(detail::PackReply(result));
                          });
                });
    }

    // Before Start: handles what scenes send with PostToServer. The player is 0 if the command named no avatar.
    template <typename Message>
    void OnPost(std::function<void(const std::string& roomId, PlayerId, const Message&)> handle) {
        AddPost(detail::TypeNameOfMessage<Message>(),
                [typed = std::move(handle)](const std::string& roomId, PlayerId player, const std::string& bytes) {
                    typed(roomId, player, *detail::ParseMessage<Message>(bytes));
                });
    }

    // The game's room types, scripts and components. Fill it before Start, and only read it afterwards.
    GameDefinition& Game() const;
    // The game's own routes and metrics on the admin port.
    GameRoutes& Routes() const;
    GameMetrics& Metrics() const;

    // Restores the players and rooms that the last process left, and begins to serve. It calls onDataDirOwned once no
    // other server can use the data directory. Throws Error if the address, the directory or the store is not
    // available.
    void Start(const std::function<void()>& onDataDirOwned = {});
    // Saves the players and rooms, tells and closes every session, and finishes writing the files. Returns false if
    // something could not be saved.
    bool Stop();

    // Once started: the address of the game port. If the config asked for port 0, it has the port that was chosen.
    const NetAddress& Address() const;
    // These two give nothing if that port is off.
    std::optional<NetAddress> AdminAddress() const;
    std::optional<NetAddress> HttpAddress() const;
    // Once started: the chat log.
    ChatRecorder& Chat() const;
    // Once started: plain reads and writes of the store. Shelf::GameData is the game's own. Prefer Data().
    SaveQueue& Saves() const;
    // Once started: transactions over game data, characters, parcels and leaderboards.
    GameData& Data() const;
    // For requests to the studio's own backend.
    HttpClient& Http() const;
    // For the game's own jobs and timers.
    JobQueue& GameQueue() const;

    // Once started, any thread may call the functions from here to CreateRoom. They take effect a moment later, and do
    // nothing for a player who has gone. All but SavePlayer also reach the other servers of a cluster.
    void MovePlayer(PlayerId player, RoomRequest to) const;
    // The same, and it gives the room's id once the player is inside.
    void MovePlayer(PlayerId player, RoomRequest to, OnResult<std::string> done) const;
    void KickPlayer(PlayerId player, std::string reason) const;
    // Saves the player's room now. onDurable runs on the store's thread, once the player's character is durable. It
    // never runs if saveState throws for that player. In a cluster it never runs unless the player is on this server.
    void SavePlayer(PlayerId player, std::function<void()> onDurable) const;
    // Sends a notice to every player who opened with a hello.
    void Announce(std::string text) const;
    // Opens a room that has no player yet. It does nothing if a room of this type and these options is open already, as
    // after a restart. Give the type an emptyTimeout, or the empty room closes at once. A refusal is logged.
    void CreateRoom(RoomRequest room) const;

    // Once started, any thread may call the functions from here to FindParty. They reach every server of a cluster. If
    // there is no `done`, a failure is logged.
    //
    // These two give a message of at most 60,000 bytes to RoomType::OnPost, and call `done` once that has returned.
    void PostToPlayer(PlayerId player, PackedMessage message, OnResult<> done = {}) const;
    void PostToRoom(std::string roomId, PackedMessage message, OnResult<> done = {}) const;
    // Sends the player's client a packet from a generated MakeSendBuffer. It fails unless the player is connected.
    void SendToPlayer(PlayerId player, const SendBuffer& frame, OnResult<> done = {}) const;
    // Puts up to 100 connected players into one room, and gives its id once all are inside. If one cannot go, those who
    // have gone are put back.
    void MoveTogether(std::vector<PlayerId> players, RoomRequest to, OnResult<std::string> done = {}) const;
    // Gives the ids of the player's party, the leader first. A player in no party is given as a party of one.
    void FindParty(PlayerId player, OnResult<std::vector<PlayerId>> done) const;

    // The clock, the log and the counters.
    const Environment& Env() const;
    const ServerConfig& Config() const;
    JobSystem& Jobs();
    Network& GetNetwork();
    GameSessionManager& Sessions();

private:
    friend struct detail::ServerParts;

    using PartFactory = std::function<std::unique_ptr<SessionPart>(GameSession&)>;

    explicit Server(std::unique_ptr<detail::ServerParts> parts);

    void AddHandler(detail::PacketRouter::Handler handler);
    void AddCall(const std::string& name,
                 std::function<void(PlayerId, const std::string&, OnResult<std::string>)> serve);
    void AddPost(const std::string& type, std::function<void(const std::string&, PlayerId, const std::string&)> handle);
    void AddPartFactory(const std::type_info& type, PartFactory factory);

    // Owned. It is no unique_ptr, since that may be null while the game's own objects among the parts are destroyed,
    // and those may still use the accessors.
    detail::ServerParts* const parts_;
};

}  // namespace tickroom
