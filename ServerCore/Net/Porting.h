#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "ServerCore/Base/Bytes.h"
#include "ServerCore/Base/SendBuffer.h"
#include "ServerCore/Job/JobQueue.h"
#include "ServerCore/Net/CloseReason.h"
#include "ServerCore/Net/PacketSession.h"

// The names that the handlers of a hand-written IOCP server expect, and that the generator's classic style is written
// in. Such a project says `using namespace tickroom::porting;` where it used to include its own core, and does not
// also use the whole of `tickroom`, which has a SendBuffer and a PacketSession too. See docs/porting.md.
namespace tickroom::porting {

// A namespace apart, for a project that has a PacketHeader of its own and so picks the other names one by one.
inline namespace integers {
// NOLINTBEGIN(readability-identifier-naming)
using BYTE = unsigned char;
using int8 = std::int8_t;
using int16 = std::int16_t;
using int32 = std::int32_t;
using int64 = std::int64_t;
using uint8 = std::uint8_t;
using uint16 = std::uint16_t;
using uint32 = std::uint32_t;
using uint64 = std::uint64_t;
// NOLINTEND(readability-identifier-naming)
}  // namespace integers

using tickroom::JobQueue;

// What begins every frame.
struct PacketHeader {
    uint16 size;  // of the header and the body together
    uint16 id;
};

// The bytes of one frame to send. One thread writes into Buffer and then calls Close. From then on the bytes must not
// change, and any thread may send them to any number of sessions.
class SendBuffer {
public:
    // Throws Error for a negative capacity.
    explicit SendBuffer(int32 capacityBytes);
    SendBuffer(const SendBuffer&) = delete;
    SendBuffer& operator=(const SendBuffer&) = delete;

    BYTE* Buffer() { return data_; }
    // Says how many bytes were written. Throws Error when that is more than the capacity.
    void Close(uint32 writtenBytes);
    // 0 until Close.
    int32 WriteSize() const;

    // What Session::Send takes. Throws Error before Close.
    const tickroom::SendBuffer& Contents() const;

private:
    void Allocate(std::size_t sizeBytes);

    tickroom::SendBuffer storage_;
    BYTE* data_ = nullptr;  // into storage_
    bool isClosed_ = false;
};

class PacketSession;
using PacketSessionRef = std::shared_ptr<PacketSession>;
using SendBufferRef = std::shared_ptr<SendBuffer>;

// The base class for your sessions. It is a tickroom::PacketSession, with the same threads and limits, that gives you
// each frame together with its header.
class PacketSession : public tickroom::PacketSession {
public:
    using Session::Disconnect;
    using Session::Send;

    // Throws Error for a buffer that is null or was not closed.
    bool Send(const SendBufferRef& buffer);
    // Closes with CloseReason::Kicked, and logs the cause.
    void Disconnect(std::wstring_view cause);

    PacketSessionRef GetPacketSessionRef();

protected:
    // One frame, which begins with its PacketHeader. The bytes are an aligned copy, which may be changed in place and
    // is valid during the call.
    virtual void OnRecvPacket(BYTE* buffer, int32 len) = 0;

    virtual void OnDisconnected() {}
    // Override this form instead to learn the reason.
    void OnDisconnected(CloseReason reason, std::string_view detail) override;

private:
    void OnPacket(std::uint16_t id, ConstBytes body) final;
};

}  // namespace tickroom::porting
