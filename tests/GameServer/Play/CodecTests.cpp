// The pieces of the packed codec and of the lane's envelope, on their own.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Login/Secrets.h"
#include "Protocol/PackedChanges.h"
#include "Tools/Client/LaneCarrier.h"

namespace tickroom::detail {
namespace {

std::string Hex(ConstBytes bytes) {
    std::string text;
    for (const std::byte byte : bytes) text += fmt::format("{:02x}", std::to_integer<int>(byte));
    return text;
}

TEST(PackedChanges, AnyNumbersComeBackFromAnyBaselines) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    const auto near = [&](std::int32_t number) {
        using Limits = std::numeric_limits<std::int32_t>;
        if (random() % 10 == 0) return random() % 2 == 0 ? Limits::min() : Limits::max();
        const auto step = random() % 3 == 0 ? 0 : static_cast<std::uint32_t>(random()) >> random() % 32;
        return static_cast<std::int32_t>(static_cast<std::uint32_t>(number) + (random() % 2 == 0 ? step : 0 - step));
    };
    for (int round = 0; round < 2000; ++round) {
        std::vector<std::int32_t> older(1 + random() % 40);
        std::vector<std::int32_t> newer(older.size());
        std::vector<std::int32_t> numbers(older.size());
        for (std::size_t index = 0; index < older.size(); ++index)
            numbers[index] = near(newer[index] = near(older[index] = near(0)));
        const auto newerAge = static_cast<std::uint8_t>(1 + random() % 30);
        const auto olderAge = static_cast<std::uint8_t>(round % 4 == 0 ? 0 : newerAge + 1 + random() % (31 - newerAge));
        const ChangeHead head{1 + (static_cast<std::uint32_t>(random()) >> (8 + random() % 24)), {newerAge, olderAge}};
        const Baselines from{head.ages, newer, olderAge == 0 ? newer : older, static_cast<std::uint32_t>(random())};

        BitWriter out;
        WriteChangeHead(out, {}, head);
        WriteChange(out, from, numbers);
        const ConstBytes bytes = out.Bytes();

        BitReader in(bytes);
        ChangeHead readHead;
        std::vector<std::int32_t> read(numbers.size());
        ASSERT_TRUE(ReadChangeHead(in, readHead) && ReadChange(in, from, read) && in.IsAtEnd());
        ASSERT_TRUE(readHead.id == head.id && readHead.ages == head.ages);
        ASSERT_EQ(read, numbers);

        BitReader cut(bytes.first(bytes.size() - 1));
        readHead = {};
        ASSERT_FALSE(ReadChangeHead(cut, readHead) && ReadChange(cut, from, read));
    }
}

// docs/protocol.md goes through these bits.
TEST(PackedChanges, TheExampleOfTheManual) {
    const std::array older{100, 40, 0, 0, 7};
    const std::array newer{125, 40, 0, 0, 7};
    BitWriter out;
    out.PutGolomb(0, kBusyNumbersOrder);
    WriteChangeHead(out, {}, {.id = 1});
    WriteChange(out, {{1, 2}, newer, older}, std::array{151, 40, 0, 0, 7});
    EXPECT_EQ(Hex(out.Bytes()), "a100");
}

// The vector of RFC 8439, section 2.8.2, of which the tag covers all the rest.
TEST(LaneCiphers, BothGiveTheTagOfTheRfc) {
    LaneKey key;
    for (std::size_t index = 0; index < key.size(); ++index) key[index] = static_cast<std::byte>(0x80 + index);
    LaneNonce nonce{std::byte{7}};
    for (std::size_t index = 4; index < nonce.size(); ++index) nonce[index] = static_cast<std::byte>(0x3C + index);
    const LaneCipher::Context context{key, nonce, AsBytes("\x50\x51\x52\x53\xc0\xc1\xc2\xc3\xc4\xc5\xc6\xc7")};
    const std::string_view text =
        "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would "
        "be "
        "it.";
    for (const std::unique_ptr<LaneCipher>& cipher : std::array{MakeServersLaneCipher(), MakeClientsLaneCipher()}) {
        ByteList sealed(text.size() + LaneCipher::kTagBytes);
        cipher->Seal(context, AsBytes(text), sealed.data());
        EXPECT_THAT(Hex(sealed), testing::EndsWith("1ae10b594f09e26a7e902ecbd0600691"));
        ByteList opened(text.size());
        EXPECT_TRUE(cipher->Open(context, sealed, opened.data()));
        EXPECT_EQ(AsText(opened), text);
        sealed[5] ^= std::byte{1};
        EXPECT_FALSE(cipher->Open(context, sealed, opened.data()));
    }
}

TEST(DatagramSeal, EachOfTheLast65OpensOnceInAnyOrder) {
    const std::unique_ptr<LaneCipher> cipher = MakeServersLaneCipher();
    const LaneOffer offer{.id = 7, .clientKey = {std::byte{1}}, .serverKey = {std::byte{2}}};
    DatagramSeal client(DatagramSeal::End::Client, offer, *cipher);
    DatagramSeal server(DatagramSeal::End::Server, offer, *cipher);
    DatagramSeal::Buffer buffer;
    std::vector<std::string> sealed;
    while (sealed.size() < 200) sealed.emplace_back(AsText(client.Seal({}, buffer)));
    EXPECT_EQ(DatagramSeal::LaneIdOf(AsBytes(sealed[0])), 7U);

    for (std::size_t age = 0; age < sealed.size(); ++age) {
        const ConstBytes datagram = AsBytes(sealed[sealed.size() - 1 - age]);
        const auto opened = server.Open(datagram, buffer);
        ASSERT_EQ(opened.has_value(), age <= 64) << age;
        ASSERT_EQ(opened && opened->isNewest, age == 0);
        ASSERT_FALSE(server.Open(datagram, buffer));
    }
}

}  // namespace
}  // namespace tickroom::detail
