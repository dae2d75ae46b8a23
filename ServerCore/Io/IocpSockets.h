#pragma once

// What the sources of the IOCP back end share. It brings Windows' headers, so only they may include it.

// winsock2.h must come first.
#include <winsock2.h>

#include <fmt/format.h>
#include <mstcpip.h>
#include <mswsock.h>
#include <ws2tcpip.h>

#include <cstddef>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Base/Process.h"
#include "ServerCore/Io/IoCore.h"

namespace tickroom::iocp {

// Windows words these at length and in the local code page, and Wine has no words for some.
class WinsockCategory final : public std::error_category {
public:
    const char* name() const noexcept override { return "winsock"; }

    std::string message(int code) const override {
        switch (code) {
            case WSAEACCES: return "Permission denied";
            case WSAEADDRINUSE: return "Address already in use";
            case WSAEADDRNOTAVAIL: return "Cannot assign requested address";
            case WSAEAFNOSUPPORT: return "Address family not supported";
            case WSAECONNABORTED: return "Connection aborted";
            case WSAECONNREFUSED: return "Connection refused";
            case WSAECONNRESET: return "Connection reset by peer";
            case WSAEHOSTUNREACH: return "No route to host";
            case WSAEMFILE: return "Too many open sockets";
            case WSAENETUNREACH: return "Network is unreachable";
            case WSAENOBUFS: return "No buffer space available";
            case WSAETIMEDOUT: return "Connection timed out";
            default: return fmt::format("{} (error {})", SystemTextToUtf8(std::system_category().message(code)), code);
        }
    }

    // A bind gives either of these for a port that another socket holds, depending on that socket's options.
    std::error_condition default_error_condition(int code) const noexcept override {
        if (code == WSAEADDRINUSE || code == WSAEACCES) return std::errc::address_in_use;
        return {code, *this};
    }
};

inline std::error_code ToError(DWORD code) {
    static const WinsockCategory kCategory;
    return {static_cast<int>(code), kCategory};
}

[[noreturn]] inline void ThrowLastError() {
    throw std::system_error(ToError(GetLastError()));
}

class UniqueSocket {
public:
    UniqueSocket() = default;
    explicit UniqueSocket(NativeSocket socket) : socket_(static_cast<SOCKET>(socket)) {}
    UniqueSocket(UniqueSocket&& other) noexcept : socket_(std::exchange(other.socket_, INVALID_SOCKET)) {}
    UniqueSocket& operator=(UniqueSocket other) noexcept {
        std::swap(socket_, other.socket_);
        return *this;
    }
    ~UniqueSocket() {
        if (socket_ != INVALID_SOCKET) closesocket(socket_);
    }

    static UniqueSocket Open(int family, int type = SOCK_STREAM) {
        UniqueSocket opened;
        opened.socket_ = WSASocketW(family, type, 0, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
        if (opened.socket_ == INVALID_SOCKET) ThrowLastError();
        return opened;
    }

    SOCKET Get() const { return socket_; }
    HANDLE Handle() const { return reinterpret_cast<HANDLE>(socket_); }  // NOLINT(performance-no-int-to-ptr)
    NativeSocket Release() { return static_cast<NativeSocket>(std::exchange(socket_, INVALID_SOCKET)); }

    template <class Value>
    bool SetOption(int level, int name, const Value& value) const {
        return setsockopt(socket_, level, name, reinterpret_cast<const char*>(&value), sizeof value) == 0;
    }

    void Bind(const NetAddress::Native& address) const {
        if (bind(socket_, reinterpret_cast<const sockaddr*>(address.storage.data()), address.sizeBytes) != 0) {
            ThrowLastError();
        }
    }

    NetAddress LocalAddress() const {
        sockaddr_storage name{};
        int size = sizeof name;
        if (getsockname(socket_, reinterpret_cast<sockaddr*>(&name), &size) != 0) ThrowLastError();
        return NetAddress::FromNative(&name);
    }

    // AcceptEx and its kin belong to the socket's provider, so they are asked for and not linked.
    template <class Function>
    Function Extension(GUID id) const {
        Function function = nullptr;
        DWORD size = 0;
        if (WSAIoctl(socket_, SIO_GET_EXTENSION_FUNCTION_POINTER, &id, sizeof id, static_cast<void*>(&function),
                     sizeof function, &size, nullptr, nullptr) != 0) {
            ThrowLastError();
        }
        return function;
    }

private:
    SOCKET socket_ = INVALID_SOCKET;
};

// One overlapped operation. It lives in its handle, which outlasts the completion even after a cancel.
struct IocpEvent : OVERLAPPED {
    void* target = nullptr;
    void (*complete)(void* target, IocpEvent& event, DWORD sizeBytes) = nullptr;
    DWORD startError = 0;

    template <auto Handler, class Target>
    OVERLAPPED* Prepare(Target* owner) {
        *this = IocpEvent{};
        target = owner;
        complete = [](void* self, IocpEvent& event, DWORD size) {
            (static_cast<Target*>(self)->*Handler)(event, size);
        };
        return this;
    }

    // The port gives an NTSTATUS; only this call turns it into the Winsock error.
    DWORD Result(const UniqueSocket& socket) {
        if (startError != 0 || Internal == 0) return startError;
        DWORD size = 0;
        DWORD flags = 0;
        return WSAGetOverlappedResult(socket.Get(), this, &size, FALSE, &flags) ? 0 : GetLastError();
    }
};

// Follows each overlapped call. One that failed at once queues no completion, so we queue it, and every operation ends
// the same way. Skip-on-success is left off: it loses completions with layered providers.
inline void NoteStarted(HANDLE port, IocpEvent& event, bool succeeded) {
    const DWORD error = succeeded ? 0 : GetLastError();
    if (error == 0 || error == WSA_IO_PENDING) return;
    event.startError = error;
    if (!PostQueuedCompletionStatus(port, 0, 0, &event)) ThrowLastError();
}

// As the functions of IoCore.
std::vector<BoundDatagramSocket> BindDatagrams(const NetAddress& address, DatagramUse use, std::size_t count);
IoDatagramSocket& AdoptDatagrams(IoCore& core, HANDLE port, const BoundDatagramSocket& bound,
                                 std::shared_ptr<DatagramEvents> owner);

}  // namespace tickroom::iocp
