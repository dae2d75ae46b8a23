// What a server sends: the client library decodes it, interpolates and predicts.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "Protocol/RowsWriter.h"
#include "Protocol/ServerPackets.h"
#include "ServerCore/Base/Frame.h"
#include "ServerCore/Net/ClientService.h"
#include "Tools/Client/Client.h"
#include "Tools/Client/SnapshotReceiver.h"
#include "tests/Fuzz/FuzzTargets.h"
#include "tests/Fuzz/SampleServer.h"

namespace tickroom::test {
namespace {

// Each poll brings one frame, and takes 30 ms.
class Tape final : public ClientTransport {
public:
    explicit Tape(ConstBytes bytes) : rest_(bytes) {}

    bool HasFrame() const {
        return rest_.size() >= FrameHeader::kSizeBytes && FrameHeader::Read(rest_).size >= FrameHeader::kSizeBytes &&
               FrameHeader::Read(rest_).size <= rest_.size();
    }

    std::optional<std::string> Drain(const PacketCallback& onPacket) override {
        const FrameHeader header = FrameHeader::Read(rest_);
        const ConstBytes frame = std::exchange(rest_, rest_.subspan(header.size)).first(header.size);
        onPacket(header.id, frame.subspan(FrameHeader::kSizeBytes), now_ += 30ms);
        return {};
    }
    void Open(const ServerAddress& /*address*/) override {}
    void Close() override {}
    void Send(const SendBuffer& /*frames*/) override {}
    TimePoint Now() const override { return now_; }

private:
    ConstBytes rest_;
    TimePoint now_{1h};
};

void ReadAll(const Record& record) {
    if (!record) return;
    for (const RecordType::Field& field : record.type->fields) {
        record.Number(field.name);
        record.Integer(field.name);
        record.Text(field.name);
    }
}

bool RunSnapshots(ConstBytes input) {
    auto owned = std::make_unique<Tape>(input);
    const Tape& tape = *owned;
    Client client(std::move(owned));
    bool hasEnded = false;
    int things = 0;
    client.callbacks.onDisconnected = [&](Reason, const std::string&) { hasEnded = true; };
    client.callbacks.onEvent = ReadAll;
    client.callbacks.onThingEntered = [&](const Thing&) { ++things; };
    client.Connect({.resumeTimeout = 0s});
    client.Steer({1, 0.5}, 30);
    while (tape.HasFrame() && !hasEnded) {
        client.Poll();
        client.ServerTime();
        for (const Thing& thing : client.GetWorld().Things()) {
            client.PlacementOf(thing);
            EXPECT_EQ(client.GetWorld().Find(thing.id), &thing);
            for (const RecordType& type : client.GetWorld().GetSchema().components) ReadAll(thing.Get(type.name));
            for (const CollectionType& type : client.GetWorld().GetSchema().collections) {
                ReadAll(thing.Get(type.row.name));
                for (const ReplicatedRow& row : thing.Rows(type.row.name)) ReadAll(row.Fields());
            }
        }
    }
    return !hasEnded && things > 0;
}

class Tap final : public Session, public Conversation {
public:
    using Conversation::SendHello;
    using Conversation::SendInput;
    using Conversation::SendPing;

    std::string heard;

private:
    std::size_t OnRecv(ConstBytes bytes) override {
        heard += AsText(bytes);
        return bytes.size();
    }
    void Transmit(const SendBuffer& frame) override { Send(frame); }
    void OnFault(std::string_view /*what*/) override {}
    void OnGoodbye(Reason /*reason*/, const std::string& /*text*/) override {}
};

class Recorder final : public SampleServer {
public:
    // The sample has no list or map, so this puts a schema with some in place of the recording's, and adds their rows.
    std::string WithRows(const std::string& recording) const {
        Schema schema = server->Game().Describe();
        const RecordType row{"Bag", {{"count"}, {.name = "low", .restOf = 1}, {.name = "high", .restOf = 1}}};
        schema.collections = {{row, CollectionType::Shape::List},
                              {{"Notes", row.fields}, CollectionType::Shape::ByText}};
        tickroom::detail::RowsWriter writer;
        for (const std::uint32_t collection : {0U, 1U}) {
            ByteList entry;
            tickroom::detail::AppendRow(entry, 0, collection == 0 ? "" : "key", std::array{1, 2, 3}, {});
            writer.BeginChange(1, collection, true);
            writer.AddEntry(entry);
            writer.EndChange();
        }
        writer.AddGone(1, 0);
        ByteList rows;
        writer.Finish(rows);
        return std::string(AsText(packets::Describe(schema).Bytes()))
            .append(recording, FrameHeader::Read(AsBytes(recording)).size)
            .append(AsText(rows));
    }

    std::string Record(const std::string& roomType, bool isPacked = true) {
        const auto tap = std::make_shared<Tap>();
        tickroom::detail::SnapshotReceiver::Of(*tap).asksForPacked = isPacked;
        ClientService::Create(server->GetNetwork(), [&own = tap] { return own; })->Connect(server->Address());
        tap->SendHello({.name = "Tap"});
        Tick();
        tap->ListRooms();
        tap->Join({roomType});
        for (std::uint32_t tick = 0; tick < 8; ++tick) {
            Tick();
            tap->SendInput({0, 1000, 0, 4500, tick % 4});
        }
        tap->Say("hello");
        tap->SendPing(1);
        Tick();
        return tap->heard;
    }
};

std::vector<std::string> SeedSnapshots() {
    Recorder recorder;
    return {recorder.Record("arena"), recorder.Record("arena", false), recorder.Record("field"),
            recorder.WithRows(recorder.Record("town"))};
}

}  // namespace

FuzzTarget SnapshotsTarget() {
    return {"snapshots", RunSnapshots, SeedSnapshots};
}

}  // namespace tickroom::test
