// What arrives at either end of a UDP lane. An input is a list of frames, in which the id says what becomes of the
// body. A fuzzer cannot forge a tag, so most are sealed for it, and reach the decoders behind the seal.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "EngineClientHandler.h"
#include "GameServer/Login/Secrets.h"
#include "Protocol/DatagramSeal.h"
#include "Protocol/WireBytes.h"
#include "tests/Fuzz/FuzzTargets.h"
#include "tests/Fuzz/SampleServer.h"

namespace tickroom::test {
namespace {

using tickroom::detail::DatagramSeal;
using tickroom::detail::FakeDatagram;

enum Fate : std::uint16_t { SealedToServer, SealedToClient, RawToServer, RawToClient, FateCount };

// A player in the arena, and a forger who has the keys of that player's lane.
class Eavesdropper final : public SampleServer {
public:
    Eavesdropper() {
        wiring = Wiring::Lane;
        wire.SetDatagramFilter([this](const FakeDatagram& datagram) {
            heard_.push_back(datagram);
            return true;
        });
        peer_ = &Connect();
        peer_->takesFaults = true;
        peer_->Join({"arena"});
        for (int tick = 0; tick < 6; ++tick) Step();

        wire::S_WELCOME welcome;
        welcome.ParseFromString(peer_->welcome);
        offer_.id = welcome.lane().id();
        std::ranges::copy(AsBytes(welcome.lane().client_key()), offer_.clientKey.begin());
        std::ranges::copy(AsBytes(welcome.lane().server_key()), offer_.serverKey.begin());
    }
    ~Eavesdropper() override { wire.SetDatagramFilter({}); }

    // What the two ends say in the next ticks.
    std::string Record() {
        DatagramSeal asServer(DatagramSeal::End::Server, offer_, *cipher_);
        DatagramSeal asClient(DatagramSeal::End::Client, offer_, *cipher_);
        heard_.clear();
        for (int tick = 0; tick < 4; ++tick) Step();
        ByteList frames;
        for (const FakeDatagram& datagram : heard_) {
            const bool goesUp = datagram.to == server->Address();
            DatagramSeal::Buffer buffer;
            const ConstBytes message =
                (goesUp ? asServer : asClient).Open(AsBytes(datagram.bytes), buffer).value().message;
            tickroom::detail::PutFrame(frames, goesUp ? SealedToServer : SealedToClient,
                                       [&] { Append(frames, message); });
        }
        return std::string(AsText(frames));
    }

    // False if the client has found a fault, or has applied nothing.
    bool Forge(ConstBytes frames) {
        const NetAddress client = heard_.front().from;
        DatagramSeal asServer(DatagramSeal::End::Server, offer_, *cipher_);
        DatagramSeal asClient(DatagramSeal::End::Client, offer_, *cipher_);
        DatagramSeal::Buffer buffer;
        // Past the numbers that have been used.
        for (std::size_t count = 0; count < heard_.size(); ++count) {
            asServer.Seal({}, buffer);
            asClient.Seal({}, buffer);
        }
        const std::size_t snapshots = peer_->snapshots;
        while (frames.size() >= FrameHeader::kSizeBytes && peer_->faults == 0) {
            const FrameHeader header = FrameHeader::Read(frames);
            if (header.size < FrameHeader::kSizeBytes || header.size > frames.size()) break;
            ConstBytes bytes = frames.first(header.size).subspan(FrameHeader::kSizeBytes);
            frames = frames.subspan(header.size);
            if (bytes.size() > DatagramSeal::kMaxMessageBytes) continue;

            const int fate = header.id % FateCount;
            const bool goesUp = fate == SealedToServer || fate == RawToServer;
            if (fate < RawToServer) bytes = (goesUp ? asClient : asServer).Seal(bytes, buffer);
            wire.InjectDatagram(
                {goesUp ? client : server->Address(), goesUp ? server->Address() : client, std::string(AsText(bytes))});
            Settle();
        }
        const bool isGood = peer_->faults == 0 && peer_->snapshots > snapshots;
        // The room now acts on what it has been told.
        peer_->isStalled = true;
        Tick(2);
        EXPECT_EQ(counters["jobs.failed"].Value(), 0U);
        return isGood;
    }

private:
    void Step() {
        peer_->Walk(1000, 0, 1);
        Tick();
    }

    const std::unique_ptr<tickroom::detail::LaneCipher> cipher_ = tickroom::detail::MakeServersLaneCipher();
    Peer* peer_ = nullptr;
    tickroom::detail::LaneOffer offer_;
    std::vector<FakeDatagram> heard_;
};

}  // namespace

FuzzTarget DatagramsTarget() {
    return {"datagrams", [](ConstBytes input) { return Eavesdropper().Forge(input); },
            [] { return std::vector{Eavesdropper().Record()}; }};
}

}  // namespace tickroom::test
