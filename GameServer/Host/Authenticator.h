#pragma once

#include <string>

#include "Protocol/Messages.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/NetAddress.h"

namespace tickroom {

// What a client has sent in its hello to say who it is. Keep the secret out of logs and errors.
struct Credentials {
    std::string method;
    std::string name;
    std::string secret;
    NetAddress peer;
    // The name of the character to play, or empty for the account's first. The server chooses the character itself, so
    // an authenticator may ignore this.
    std::string character{};
};

// An authenticator's answer: who the client is.
struct Identity {
    // The account's permanent key. The account is created at its first login. Begin the key with a prefix of your own,
    // such as "steam:". Leave it empty for a guest, whom the server forgets when they go.
    std::string login;
    // What others see. It is cut to 32 characters, and gets a number if it is a guest's or is taken.
    std::string name;
};

// What an authenticator throws to turn a client away. The client is shown the text. Any other exception is logged, and
// the client is told to try again.
class LoginRefused : public Error {
public:
    explicit LoginRefused(const std::string& text, Reason why = Reason::Denied) : Error(text), reason(why) {}

    Reason reason;
};

// Decides who a client is. Give one to Server::AddAuthenticator. Each authenticator has a thread of its own, so it may
// wait for a service or a disk. It is given one login at a time.
class Authenticator {
public:
    virtual ~Authenticator() = default;

    virtual Identity Authenticate(const Credentials& credentials) = 0;
};

}  // namespace tickroom
