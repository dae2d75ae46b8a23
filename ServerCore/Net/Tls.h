#pragma once

#include <string>

#include "ServerCore/Net/StreamFilter.h"

// TLS 1.2 and 1.3 for a service. Pass what MakeTlsServer returns to ServerService::Listen, or what MakeTlsClient
// returns to ClientService::Create. Files are PEM, and paths are UTF-8. Both functions read their files at once, and
// throw Error for one that they cannot use.

namespace tickroom {

// How a server proves who it is.
struct TlsServerOptions {
    // The server's certificate, then those that lead to the root.
    std::string certificateFile;
    // The private key, which must have no passphrase.
    std::string keyFile;
    // Lets a peer that does not open with TLS talk in the clear.
    bool isOptional = false;
};

// Which server a client trusts.
struct TlsClientOptions {
    // The name or address that the certificate must be for. It may not be empty.
    std::string host;
    // The certificates to trust. If empty, the system's. Windows may then download a root during the first handshake,
    // which holds up the I/O thread.
    std::string authorityFile;
};

FilterFactory MakeTlsServer(const TlsServerOptions& options);
FilterFactory MakeTlsClient(const TlsClientOptions& options);

}  // namespace tickroom
