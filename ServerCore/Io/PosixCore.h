#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ServerCore/Io/PosixDatagrams.h"

namespace tickroom {

// The plain socket calls that the io_uring and Asio back ends both need.
class PosixCore : public IoCore {
public:
    ListeningSocket Listen(const NetAddress& address) final;
    std::vector<BoundDatagramSocket> BindDatagrams(const NetAddress& address, DatagramUse use,
                                                   std::size_t count) final {
        return posix::BindDatagrams(address, use, count);
    }
    void Discard(NativeSocket socket) final;

    posix::DatagramBatches& Batches() { return batches_; }

private:
    posix::DatagramBatches batches_;
};

namespace posix {

inline int Descriptor(NativeSocket socket) {
    return static_cast<int>(socket);
}

// Throws std::system_error.
NativeSocket OpenSocket(const NetAddress& forAddress);
void TuneConnection(int descriptor);
void ResetOnClose(int descriptor);
void ProbePeer(int descriptor, Duration patience);
IoSocket::PeerSilence MeasureSilence(int descriptor);
// Nothing when the peer has already reset the connection.
std::optional<NetAddress> PeerOf(int descriptor);
// Whether accepting again at once would only fail again. Other errors belong to one connection.
bool IsOutOfResources(int error);

}  // namespace posix
}  // namespace tickroom
