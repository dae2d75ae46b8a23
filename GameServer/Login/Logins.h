#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "GameServer/Host/Authenticator.h"
#include "GameServer/Login/Characters.h"
#include "GameServer/Login/LoginQueue.h"
#include "GameServer/Login/LoginStore.h"
#include "GameServer/Login/PasswordAuthenticator.h"
#include "GameServer/Login/Secrets.h"
#include "ServerCore/Job/JobSystem.h"

namespace tickroom::detail {

// Finds out who each hello is from, and keeps the banned out. Each group of methods has a queue and a thread of its
// own, so a slow one delays only itself. The methods are added before the server starts. Begin and
// the two that change something are for any thread.
class Logins {
public:
    // Of the packet. It bounds what waits for a slow authenticator.
    static constexpr std::size_t kMaxCredentialsBytes = 16'384;

    // Throws LoginRefused.
    using RedeemTicket = std::function<Caller(const std::string& ticket)>;

    // If the workers are run by hand, logins run with them and start no thread. A login that would wait longer
    // than the patience is refused at once.
    Logins(JobSystem& workers, LoginStore& store, RandomSource& random, Duration patience,
           std::size_t maxCharacters = 1);

    // A method that has been added before keeps its first authenticator.
    void Add(const std::string& method, std::shared_ptr<Authenticator> authenticator);
    // The methods "password" and "register", on a thread of low priority.
    void AddPasswords(const PasswordAuthenticator::Limits& limits);
    // The method "resume", and with a function also "ticket".
    void AddResuming(RedeemTicket redeem);
    // After that, a method that never waits. It shares the thread of "resume".
    void AddQuick(const std::string& method, std::shared_ptr<Authenticator> authenticator);

    void Begin(std::shared_ptr<LoginClient> client, Credentials credentials);
    // The client is accepted as that player once the new password is stored.
    void ChangePassword(std::shared_ptr<LoginClient> client, PlayerId player, Credentials present,
                        std::string newPassword);
    // `onChanged` is given the account's characters, and then the client is accepted as that player.
    void ChangeCharacters(std::shared_ptr<LoginClient> client, const NetAddress& from, PlayerId player,
                          CharacterAction action, std::string name,
                          std::function<void(std::vector<NamedPlayer>)> onChanged);
    void Stop();

private:
    using Identify = std::function<Caller(const Credentials&)>;

    struct Method {
        Identify identify;
        std::shared_ptr<LoginQueue> queue;
    };

    std::shared_ptr<LoginQueue> MakeQueue(bool isBackground);
    Identify IdentifyThrough(std::shared_ptr<Authenticator> authenticator);
    // Answers the client with what the function returns or throws.
    void Answer(LoginClient& client, const std::function<Caller()>& decide);
    Caller Check(const Identify& identify, const Credentials& credentials);
    Caller CallerOf(const Identity& identity);
    void KeepNameUpToDate(const Account& account, const std::string& name);
    void RequireNotBanned(const std::string& key);
    void RequireNoneBanned(const std::vector<NamedPlayer>& family);

    JobSystem& workers_;
    const Environment env_;
    LoginStore& store_;
    RandomSource& random_;
    const Duration patience_;
    std::vector<std::unique_ptr<JobSystem>> threads_;
    std::map<std::string, Method, std::less<>> methods_;
    // Both are null unless the server has its own passwords.
    std::shared_ptr<PasswordAuthenticator> passwords_;
    std::shared_ptr<LoginQueue> passwordQueue_;
    Characters characters_;
    // Null unless the game offers several characters.
    std::shared_ptr<LoginQueue> characterQueue_;
};

}  // namespace tickroom::detail
