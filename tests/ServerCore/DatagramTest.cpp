#include <gmock/gmock.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "ServerCore/Net/DatagramPort.h"
#include "tests/ServerCore/NetFixture.h"

namespace tickroom::test {
namespace {

// A port that keeps what it gets.
class Postbox {
public:
    struct Letter {
        NetAddress peer;
        NetAddress local;
        std::string text;
        std::thread::id thread;
    };

    Postbox(Network& network, const NetAddress& address, DatagramUse use)
        : port(network, address, use, [kept = kept_](std::span<const Datagram> batch) {
              const std::lock_guard lock(kept->mutex);
              for (const Datagram& it : batch)
                  kept->letters.push_back(
                      {it.peer, it.local, std::string(AsText(it.bytes)), std::this_thread::get_id()});
          }) {}

    void Send(const NetAddress& to, const std::string& text, const NetAddress& from = {}, std::size_t flow = 0) {
        port.Enqueue(flow, {to, from, AsBytes(text)});
        port.Flush(flow);
    }
    std::vector<Letter> Letters() const {
        const std::lock_guard lock(kept_->mutex);
        return kept_->letters;
    }

private:
    struct Kept {
        std::mutex mutex;
        std::vector<Letter> letters;
    };

    std::shared_ptr<Kept> kept_ = std::make_shared<Kept>();

public:
    DatagramPort port;
};

TEST_P(Net, DatagramsOfEverySizeGoBothWaysWholeAndInOrder) {
    Postbox host(*network, Loopback(), DatagramUse::Server);
    Postbox guest(*network, Loopback(), DatagramUse::Client);
    std::vector<std::string> sent;
    // More than one batch, and few enough for the smallest buffer that a system gives.
    for (std::size_t size = 1; size < 80; ++size) sent.push_back(Noise(size));
    sent.push_back(Noise(kMaxDatagramBytes));
    for (const std::string& text : sent) guest.Send(host.port.Address(), text);
    ASSERT_TRUE(RunUntil([&] { return host.Letters().size() == sent.size(); }));
    for (std::size_t index = 0; const Postbox::Letter& letter : host.Letters()) {
        EXPECT_EQ(letter.text, sent[index++]);
        EXPECT_EQ(letter.peer, guest.port.Address());
    }

    host.Send(guest.port.Address(), "answer");
    ASSERT_TRUE(RunUntil([&] { return !guest.Letters().empty(); }));
    EXPECT_EQ(guest.Letters()[0].peer, host.port.Address());
    EXPECT_EQ(Count("datagrams.received"), sent.size() + 1);
}

TEST_P(Net, ADatagramThatIsTooLongOrThatNobodyTakesStopsNothing) {
    Postbox host(*network, Loopback(), DatagramUse::Server);
    Postbox guest(*network, Loopback(), DatagramUse::Client);
    const NetAddress nobody = Postbox(*network, Loopback(), DatagramUse::Client).port.Address();
    for (int turn = 0; turn < 20; ++turn) Turn();
    for (int count = 0; count < 5; ++count) host.Send(nobody, "hello?");
    if (!fake) guest.Send(host.port.Address(), Noise(kMaxDatagramBytes + 1));
    for (int turn = 0; turn < 20; ++turn) Turn();

    guest.Send(host.port.Address(), "still here");
    ASSERT_TRUE(RunUntil([&] { return !host.Letters().empty(); }));
    EXPECT_EQ(host.Letters()[0].text, "still here");
}

TEST_P(Net, APortOnAllAddressesAnswersFromTheOneThatWasWrittenTo) {
#ifdef __APPLE__
    const std::string second = "127.0.0.1";  // its loopback has no other
#else
    const std::string second = "127.0.0.2";
#endif
    Postbox host(*network, NetAddress(), DatagramUse::Server);
    Postbox guest(*network, Loopback(), DatagramUse::Client);
    const NetAddress written = NetAddress::Resolve(second, host.port.Address().Port());
    guest.Send(written, "question");
    ASSERT_TRUE(RunUntil([&] { return !host.Letters().empty(); }));
    const Postbox::Letter question = host.Letters()[0];
    EXPECT_EQ(question.local, written.WithPort(0));

    host.Send(question.peer, "answer", question.local);
    ASSERT_TRUE(RunUntil([&] { return !guest.Letters().empty(); }));
    // Wine drops the address that a send names.
#ifndef _WIN32
    EXPECT_EQ(guest.Letters()[0].peer, written);
#endif
}

TEST_P(Net, AServersPortUsesEveryThreadAndIsNotSharedWithAnother) {
    StartThreads(2);
    Postbox host(*network, Loopback(), DatagramUse::Server);
    const auto bindAgain = [&] { peerCore->BindDatagrams(host.port.Address(), DatagramUse::Server, 2); };
    EXPECT_THROW(bindAgain(), std::system_error);

    std::vector<std::unique_ptr<Postbox>> guests;
    for (std::size_t flow = 0; flow < 40; ++flow) {
        guests.push_back(std::make_unique<Postbox>(*network, Loopback(), DatagramUse::Client));
        guests.back()->Send(host.port.Address(), "ping");
        host.Send(guests.back()->port.Address(), "pong", {}, flow);
    }
    ASSERT_TRUE(RunUntil([&] {
        return host.Letters().size() == guests.size() &&
               std::ranges::none_of(guests, [](const auto& guest) { return guest->Letters().empty(); });
    }));
    for (const auto& guest : guests) EXPECT_EQ(guest->Letters()[0].peer, host.port.Address());
#ifdef __linux__
    std::set<std::thread::id> threads;
    for (const Postbox::Letter& letter : host.Letters()) threads.insert(letter.thread);
    EXPECT_EQ(threads.size(), 2U);
#endif
}

TEST_P(Net, DatagramsBeyondTheLimitOfThoseWaitingAreDroppedAndCounted) {
    Postbox host(*network, Loopback(), DatagramUse::Server);
    const std::string text = Noise(1024);
    for (std::size_t count = 0; count < DatagramPort::kMaxWaitingBytes / 1024 + 3; ++count)
        host.Send(host.port.Address(), text);
    EXPECT_EQ(Count("datagrams.dropped"), 3U);
}

TEST_P(FakeNet, TheFakeLosesRepeatsAndReordersDatagrams) {
    fake->SetDatagramFaults({.lossChance = 0.1, .repeatChance = 0.1, .reorderChance = 0.1});
    Postbox host(*network, Loopback(), DatagramUse::Server);
    Postbox guest(*network, Loopback(), DatagramUse::Client);
    for (int number = 100; number < 300; ++number) guest.Send(host.port.Address(), std::to_string(number));
    Turn();
    ASSERT_TRUE(RunUntil([&] { return fake->IsIdle(); }));

    std::vector<std::string> texts;
    for (const Postbox::Letter& letter : host.Letters()) texts.push_back(letter.text);
    const std::set<std::string> different(texts.begin(), texts.end());
    EXPECT_THAT(different.size(), testing::AllOf(testing::Gt(150U), testing::Lt(200U), testing::Lt(texts.size())));
    EXPECT_FALSE(std::ranges::is_sorted(texts));
}

}  // namespace
}  // namespace tickroom::test
