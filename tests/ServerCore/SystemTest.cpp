#include <gtest/gtest.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Base/Files.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/ServerService.h"
#include "tests/GameServer/TemporaryFolder.h"
#include "tests/ServerCore/NetFixture.h"

// What each operating system does its own way, and must do alike.

namespace tickroom::test {
namespace {

TEST(System, TheProgramKnowsItsFolder) {
    const std::filesystem::path folder = ProgramFolder();
    EXPECT_TRUE(folder.is_absolute());
    EXPECT_TRUE(exists(folder / "CoreTests") || exists(folder / "CoreTests.exe")) << folder;
}

#ifndef _WIN32
TEST(System, APrivateFileIsForItsOwnerAlone) {
    using std::filesystem::perms;
    const TemporaryFolder folder;
    CreatePrivateFile(folder.Path() / "secret");
    EXPECT_EQ(status(folder.Path() / "secret").permissions(), perms::owner_read | perms::owner_write);
}
#endif

// A real back end, whose port is let go once a second listener has been refused it.
class CoreWithLingeringPort final : public IoCore {
public:
    explicit CoreWithLingeringPort(std::unique_ptr<IoCore> real)
        : real_(std::move(real)), lingering_(real_->Listen(Loopback())) {}

    const NetAddress& Address() const { return lingering_.address; }
    int Refusals() const { return refusals_; }

    ListeningSocket Listen(const NetAddress& address) override {
        try {
            return real_->Listen(address);
        } catch (const std::system_error&) {
            if (++refusals_ == 1) real_->Discard(lingering_.socket);
            throw;
        }
    }

    std::string_view Name() const override { return real_->Name(); }
    void Discard(NativeSocket socket) override { real_->Discard(socket); }
    void Wake() override { real_->Wake(); }
    std::vector<BoundDatagramSocket> BindDatagrams(const NetAddress& address, DatagramUse use,
                                                   std::size_t count) override {
        return real_->BindDatagrams(address, use, count);
    }
    IoDatagramSocket& AdoptDatagrams(const BoundDatagramSocket& bound, std::shared_ptr<DatagramEvents> owner) override {
        return real_->AdoptDatagrams(bound, std::move(owner));
    }
    IoAcceptor& AdoptListener(NativeSocket socket, std::shared_ptr<AcceptorEvents> owner) override {
        return real_->AdoptListener(socket, std::move(owner));
    }
    IoSocket& Adopt(NativeSocket socket, std::shared_ptr<SocketEvents> owner) override {
        return real_->Adopt(socket, std::move(owner));
    }
    IoSocket& Connect(const NetAddress& address, std::shared_ptr<SocketEvents> owner) override {
        return real_->Connect(address, std::move(owner));
    }

private:
    std::size_t Complete(Duration timeout) override { return real_->Poll(timeout); }

    const std::unique_ptr<IoCore> real_;
    const ListeningSocket lingering_;
    int refusals_ = 0;
};

TEST_P(Net, AListenerWaitsForAPortThatTheLastServerStillHolds) {
    std::vector<std::unique_ptr<IoCore>> cores = CreateCores(1);
    auto lingering = std::make_unique<CoreWithLingeringPort>(std::move(cores[0]));
    const CoreWithLingeringPort& core = *lingering;
    cores[0] = std::move(lingering);
    network = std::make_unique<Network>(env, std::move(cores), Duration::zero());

    Listen(core.Address());
    EXPECT_EQ(core.Refusals(), 1);
    EXPECT_TRUE(ServesANewClient());
}

}  // namespace
}  // namespace tickroom::test
