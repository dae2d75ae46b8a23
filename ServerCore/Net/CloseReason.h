#pragma once

#include <string_view>

namespace tickroom {

// Why a connection ended or was refused. Each is counted as closes.<name>, with the name that ToString gives.
enum class CloseReason {
    Requested,        // our side had nothing more to say
    Kicked,           // the game sent the peer away
    Refused,          // the game would not have the peer, and told it why
    Shutdown,         // the network is stopping
    PeerClosed,       // the peer finished in good order
    ConnectionLost,   // a reset or another socket error
    ConnectFailed,    // an outgoing connection was never made
    BadStream,        // TLS or WebSocket failed
    BadFrame,         // a size field under 4, or too many bytes that make no message
    BadPacket,        // a body that does not parse
    HandlerFailed,    // one of the session's hooks threw, or its factory did
    RateLimited,      // too many packets, frames or bytes
    SendQueueFull,    // the peer does not read what we send
    LoginTimeout,     // no login before the deadline
    IdleTimeout,      // nothing received for too long
    ServerFull,       // the limit on all connections
    TooManyFromPeer,  // a limit on connections from one address
};

constexpr std::string_view ToString(CloseReason reason) {
    switch (reason) {
        case CloseReason::Requested: return "requested";
        case CloseReason::Kicked: return "kicked";
        case CloseReason::Refused: return "refused";
        case CloseReason::Shutdown: return "shutdown";
        case CloseReason::PeerClosed: return "peer_closed";
        case CloseReason::ConnectionLost: return "connection_lost";
        case CloseReason::ConnectFailed: return "connect_failed";
        case CloseReason::BadStream: return "bad_stream";
        case CloseReason::BadFrame: return "bad_frame";
        case CloseReason::BadPacket: return "bad_packet";
        case CloseReason::HandlerFailed: return "handler_failed";
        case CloseReason::RateLimited: return "rate_limited";
        case CloseReason::SendQueueFull: return "send_queue_full";
        case CloseReason::LoginTimeout: return "login_timeout";
        case CloseReason::IdleTimeout: return "idle_timeout";
        case CloseReason::ServerFull: return "server_full";
        case CloseReason::TooManyFromPeer: return "too_many_from_peer";
    }
    return "unknown";
}

}  // namespace tickroom
