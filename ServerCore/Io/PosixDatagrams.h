#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "ServerCore/Io/IoCore.h"

// Datagrams for the io_uring and Asio back ends. Both only wait until a socket is ready, and then move a batch in one
// system call. That costs less than a submission and a completion for each datagram.

namespace tickroom::posix {

// As IoCore::BindDatagrams.
std::vector<BoundDatagramSocket> BindDatagrams(const NetAddress& address, DatagramUse use, std::size_t count);

// The buffers for a batch, which all sockets of one core share.
class DatagramBatches {
public:
    DatagramBatches();
    ~DatagramBatches();
    DatagramBatches(const DatagramBatches&) = delete;
    DatagramBatches& operator=(const DatagramBatches&) = delete;

    struct Received {
        std::span<const Datagram> batch;  // until the next Receive
        bool mayBeMore;
    };

    Received Receive(int descriptor);
    // As IoDatagramSocket::Send.
    std::size_t Send(int descriptor, bool isIpv6Socket, std::span<const Datagram> batch);

private:
    struct Buffers;

    Buffers& GetBuffers();

    std::unique_ptr<Buffers> buffers_;  // null until a datagram needs them
};

// A back end supplies the two waits, brackets each with Began and Ended, and closes the descriptor.
class DatagramSocket : public IoDatagramSocket {
public:
    std::size_t Send(std::span<const Datagram> batch) final;

protected:
    DatagramSocket(IoCore& core, const BoundDatagramSocket& bound, DatagramBatches& batches,
                   std::shared_ptr<DatagramEvents> owner);

    // It ends in OnReadable.
    virtual void WaitToRead() = 0;
    // It ends in the owner's OnWritable.
    virtual void WaitToWrite() = 0;

    void OnReadable();
    int Descriptor() const { return descriptor_; }

private:
    const int descriptor_;
    const bool isIpv6_;
    DatagramBatches& batches_;
};

}  // namespace tickroom::posix
