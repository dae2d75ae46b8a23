#include "GameServer/Login/Logins.h"

#include <charconv>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Login/Names.h"

namespace tickroom::detail {
namespace {

// A resume token begins with its player's id.
Caller CallerOfToken(const Credentials& credentials) {
    const std::string& token = credentials.secret;
    Caller caller{.tokenHash = Sha256(token)};
    std::from_chars(token.data(), token.data() + token.size(), caller.player);
    return caller;
}

}  // namespace

Logins::Logins(JobSystem& workers, LoginStore& store, RandomSource& random, Duration patience,
               std::size_t maxCharacters)
    : workers_(workers),
      env_(workers.Env()),
      store_(store),
      random_(random),
      patience_(patience),
      characters_(store, maxCharacters) {
    if (characters_.AreOffered()) characterQueue_ = MakeQueue(false);
}

std::shared_ptr<LoginQueue> Logins::MakeQueue(bool isBackground) {
    if (workers_.WorkerCount() == 0) return std::make_shared<LoginQueue>(workers_, patience_);
    const JobOptions options{
        .workers = 1, .stuckAfter = std::chrono::seconds(30), .name = "login", .isBackground = isBackground};
    threads_.push_back(std::make_unique<JobSystem>(env_, options));
    return std::make_shared<LoginQueue>(*threads_.back(), patience_);
}

Logins::Identify Logins::IdentifyThrough(std::shared_ptr<Authenticator> authenticator) {
    return
        [this, own = std::move(authenticator)](const Credentials& given) { return CallerOf(own->Authenticate(given)); };
}

void Logins::Add(const std::string& method, std::shared_ptr<Authenticator> authenticator) {
    if (!methods_.contains(method)) methods_[method] = {IdentifyThrough(std::move(authenticator)), MakeQueue(false)};
}

void Logins::AddPasswords(const PasswordAuthenticator::Limits& limits) {
    passwords_ = std::make_shared<PasswordAuthenticator>(env_, store_, limits);
    passwordQueue_ = MakeQueue(true);
    for (const char* name : {"password", "register"})
        methods_.emplace(name, Method{IdentifyThrough(passwords_), passwordQueue_});
}

void Logins::AddQuick(const std::string& method, std::shared_ptr<Authenticator> authenticator) {
    methods_.emplace(method, Method{IdentifyThrough(std::move(authenticator)), methods_.at("resume").queue});
}

void Logins::AddResuming(RedeemTicket redeem) {
    const std::shared_ptr<LoginQueue> queue = MakeQueue(false);
    methods_.emplace("resume", Method{CallerOfToken, queue});
    if (!redeem) return;
    const Identify byTicket = [own = std::move(redeem)](const Credentials& given) { return own(given.secret); };
    methods_.emplace("ticket", Method{byTicket, queue});
}

void Logins::Stop() {
    for (const std::unique_ptr<JobSystem>& thread : threads_) thread->Stop();
}

void Logins::Begin(std::shared_ptr<LoginClient> client, Credentials credentials) {
    if (credentials.method.empty()) credentials.method = "guest";
    const auto found = methods_.find(credentials.method);
    if (found == methods_.end()) {
        // The text leaves the method's name out, since it may be a secret in the wrong field.
        client->Refuse(Reason::Denied, "this server does not offer that way to log in");
        return;
    }
    const Method& method = found->second;
    const NetAddress from = credentials.peer;
    method.queue->Add(from, client, [this, &method, client, given = std::move(credentials)] {
        Answer(*client, [&] { return Check(method.identify, given); });
    });
}

void Logins::ChangePassword(std::shared_ptr<LoginClient> client, PlayerId player, Credentials present,
                            std::string newPassword) {
    if (!passwords_) {
        client->Refuse(Reason::Denied, "this server has no passwords");
        return;
    }
    const NetAddress from = present.peer;
    passwordQueue_->Add(from, client,
                        [this, client, player, given = std::move(present), wanted = std::move(newPassword)] {
                            Answer(*client, [&] {
                                const std::vector<NamedPlayer> family = store_.FamilyOf(player);
                                passwords_->ChangePassword(family.empty() ? player : family.front().id, given, wanted);
                                return Caller{player};
                            });
                        });
}

void Logins::ChangeCharacters(std::shared_ptr<LoginClient> client, const NetAddress& from, PlayerId player,
                              CharacterAction action, std::string name,
                              std::function<void(std::vector<NamedPlayer>)> onChanged) {
    if (!characterQueue_) {
        client->Refuse(Reason::Denied, "this game has one character for each account");
    } else if (IsGuest(player)) {
        client->Refuse(Reason::Denied, "a guest has one character; make an account first");
    } else {
        const auto change = [this, player, action, typed = std::move(name), tell = std::move(onChanged)] {
            // Otherwise a character who is still online could erase the one that has been banned.
            RequireNoneBanned(store_.FamilyOf(player));
            tell(characters_.Change(player, action, typed));
            return Caller{player};
        };
        characterQueue_->Add(from, client, [this, client, change] { Answer(*client, change); });
    }
}

void Logins::Answer(LoginClient& client, const std::function<Caller()>& decide) {
    try {
        client.Accept(decide());
    } catch (const LoginRefused& refusal) {
        env_.counters["logins.refused"].Add();
        client.Refuse(refusal.reason, refusal.what());
    } catch (...) {
        env_.log.Error("a login failed: {}", CurrentExceptionText());
        client.Refuse(Reason::Busy, "the server cannot log you in just now; try again");
    }
}

Caller Logins::Check(const Identify& identify, const Credentials& credentials) {
    RequireNotBanned(BanRecord::KeyOfAddress(credentials.peer.Subscriber().Host()));
    Caller caller = identify(credentials);
    const bool choosesCharacter = caller.IsLogin() && !credentials.character.empty();
    std::vector<NamedPlayer> family;
    if (!IsGuest(caller.player)) {
        if (characters_.AreOffered() || choosesCharacter) family = store_.FamilyOf(caller.player);
        if (family.empty()) family.push_back({caller.player, caller.name});
    }
    RequireNoneBanned(family);
    if (!choosesCharacter) return caller;
    const NamedPlayer& chosen = Characters::Find(family, credentials.character);
    return {chosen.id, FitName(chosen.name)};
}

Caller Logins::CallerOf(const Identity& identity) {
    const std::string name = FitName(identity.name);
    if (identity.login.empty()) return {kFirstGuestId + random_.Next() % kFirstGuestId, name};
    std::optional<Account> account = store_.FindAccount(identity.login);
    if (!account) account = store_.CreateAccount({0, identity.login, name});
    // Another login has created it meanwhile.
    if (!account) account = store_.FindAccount(identity.login);
    KeepNameUpToDate(account.value(), name);
    return {account.value().id, name};
}

// A login service may have renamed the player, who is then to be found by the new name.
void Logins::KeepNameUpToDate(const Account& account, const std::string& name) {
    if (account.name == name || account.login.starts_with(kPasswordLoginPrefix)) return;
    try {
        store_.Rename(account.id, name);
    } catch (const Error& error) {
        // A store that cannot write just now must not keep players out.
        env_.log.Warning("cannot note the new name of player {}: {}", account.id, error.what());
    }
}

// A ban on one character holds for the whole account.
void Logins::RequireNoneBanned(const std::vector<NamedPlayer>& family) {
    for (const NamedPlayer& character : family) RequireNotBanned(BanRecord::KeyOfPlayer(character.id));
}

void Logins::RequireNotBanned(const std::string& key) {
    const std::optional<BanRecord> ban = store_.FindBan(key);
    if (ban && ban->until > env_.clock.WallNow()) throw LoginRefused(ban->reason, Reason::Banned);
}

}  // namespace tickroom::detail
