#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "GameServer/Console/ConsoleJson.h"
#include "Protocol/PacketCodec.h"

namespace tickroom::detail {

// A game's packets and calls, known through Protobuf's descriptors. Those without one, as with the lite runtime, are
// left out. It never changes, so any thread may use it.
class GameMessages {
public:
    // The calls are named as in C_CALL.
    GameMessages(const std::vector<PacketInfo>& packets, const std::vector<std::string>& calls);

    // What clients may send, and the fields of every message in that, from which the page makes its forms.
    ConsoleJson Describe() const;

    // The fields are in Protobuf's JSON form. These throw Failure for an unknown name and for a bad field.
    SendBuffer EncodePacket(const std::string& name, const ConsoleJson& fields) const;
    std::string EncodeRequest(const std::string& call, const ConsoleJson& fields) const;

    // These give JSON, or else say what is wrong with the bytes.
    std::string PacketAsText(std::uint16_t id, ConstBytes body) const;
    std::string ReplyAsText(const std::string& call, const std::string& bytes) const;
    std::string NameOfPacket(std::uint16_t id) const;

private:
    // The full names of its messages.
    struct Call {
        std::string request;
        std::string reply;
    };

    std::map<std::uint16_t, PacketInfo> packets_;
    std::map<std::string, Call> calls_;
};

}  // namespace tickroom::detail
