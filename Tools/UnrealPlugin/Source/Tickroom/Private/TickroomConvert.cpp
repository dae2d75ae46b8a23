#include "TickroomConvert.h"

#include "Misc/Paths.h"

static_assert(static_cast<int>(ETickroomReason::Failed) == TICKROOM_REASON_FAILED);
static_assert(static_cast<int>(ETickroomChatScope::Party) == TICKROOM_CHAT_PARTY);
static_assert(static_cast<int>(ETickroomJoinMode::ById) == TICKROOM_JOIN_BY_ID);
static_assert(static_cast<int>(ETickroomPartyAction::LeaveQueue) == TICKROOM_PARTY_LEAVE_QUEUE);
static_assert(static_cast<int>(ETickroomCharacterAction::Erase) == TICKROOM_CHARACTERS_ERASE);

namespace TickroomConvert {

// Both macros point into a temporary, so each text is copied within the same expression.
std::string ToCore(const FString& Text) {
    return std::string(TCHAR_TO_UTF8(*Text));
}

FString ToUnreal(const char* Utf8) {
    return FString(UTF8_TO_TCHAR(Utf8));
}

std::span<const std::uint8_t> ToCore(const TArray<uint8>& Bytes) {
    return {Bytes.GetData(), static_cast<size_t>(Bytes.Num())};
}

tickroom_unreal::RoomOptions ToCore(const TMap<FString, FString>& Options) {
    tickroom_unreal::RoomOptions Result;
    for (const TPair<FString, FString>& Pair : Options) Result[ToCore(Pair.Key)] = ToCore(Pair.Value);
    return Result;
}

tickroom_unreal::Login ToCore(const FTickroomLogin& Login) {
    return {ToCore(Login.Method), ToCore(Login.Name), ToCore(Login.Secret), ToCore(Login.Character)};
}

tickroom_unreal::ConnectOptions ToCore(const FTickroomConnectOptions& Options) {
    tickroom_unreal::ConnectOptions Result;
    Result.host = ToCore(Options.Host);
    Result.port = Options.Port;
    Result.login = ToCore(Options.Login);
    Result.gameVersion = ToCore(Options.GameVersion);
    Result.useTls = Options.bUseTls;
    if (!Options.TlsAuthorityFile.IsEmpty()) {
        const FString Project = FPaths::ConvertRelativePathToFull(FPaths::ProjectDir());
        Result.tlsAuthorityFile = ToCore(FPaths::ConvertRelativePathToFull(Project, Options.TlsAuthorityFile));
    }
    Result.useUdp = Options.bUseUdp;
    Result.interpolationTicks = Options.InterpolationTicks;
    Result.snapDistance = Options.SnapDistance;
    return Result;
}

tickroom_unreal::JoinOptions ToCore(const FTickroomJoinOptions& Join) {
    tickroom_unreal::JoinOptions Result;
    Result.type = ToCore(Join.Type);
    Result.mode = static_cast<std::int32_t>(Join.Mode);
    Result.roomId = ToCore(Join.RoomId);
    Result.isPrivate = Join.bIsPrivate;
    Result.options = ToCore(Join.Options);
    for (const int64 Player : Join.ReserveFor) Result.reserveFor.push_back(static_cast<std::uint64_t>(Player));
    return Result;
}

tickroom_unreal::Record ToCore(const FTickroomRecord& Record) {
    return tickroom_unreal::Record(Record.Handle);
}

FVector ToUnreal(const tickroom_unreal::Vector& Vector) {
    return FVector(Vector.x, Vector.y, Vector.z);
}

TArray<uint8> ToUnreal(std::span<const std::uint8_t> Bytes) {
    return TArray<uint8>(Bytes.data(), static_cast<int32>(Bytes.size()));
}

FTickroomPlayer ToUnreal(const TickroomPlayer& Player) {
    FTickroomPlayer Result;
    Result.Id = static_cast<int64>(Player.id);
    Result.Name = ToUnreal(Player.name);
    return Result;
}

TArray<FTickroomPlayer> ToUnreal(std::span<const TickroomPlayer> Players) {
    TArray<FTickroomPlayer> Result;
    for (const TickroomPlayer& Player : Players) Result.Add(ToUnreal(Player));
    return Result;
}

FTickroomRoom ToUnreal(const TickroomRoom& Room) {
    FTickroomRoom Result;
    Result.Id = ToUnreal(Room.id);
    Result.Type = ToUnreal(Room.type);
    for (const TickroomPair& Pair : std::span(Room.options, Room.option_count))
        Result.Options.Add(ToUnreal(Pair.key), ToUnreal(Pair.value));
    Result.Players = static_cast<int32>(Room.players);
    Result.Capacity = static_cast<int32>(Room.capacity);
    Result.bIsPrivate = Room.is_private;
    Result.bIsLocked = Room.is_locked;
    return Result;
}

FTickroomRecord ToUnreal(const tickroom_unreal::Record& Record) {
    FTickroomRecord Result;
    Result.Handle = Record.GetHandle();
    return Result;
}

FTickroomAnswer ToAnswer(const TickroomEvent& Event) {
    FTickroomAnswer Result;
    Result.bSucceeded = Event.type != TICKROOM_EVENT_REFUSED;
    Result.Reason = ToReason(Event.reason);
    Result.Text = ToUnreal(Event.text);
    Result.Bytes = ToUnreal(std::span(Event.bytes, Event.byte_count));
    for (const TickroomRoom* Room : std::span(Event.rooms, Event.room_count)) Result.Rooms.Add(ToUnreal(*Room));
    Result.Characters = ToUnreal(std::span(Event.players, Event.player_count));
    return Result;
}

ETickroomReason ToReason(std::int32_t Reason) {
    const bool bIsKnown = Reason >= 0 && Reason <= TICKROOM_REASON_FAILED;
    return bIsKnown ? static_cast<ETickroomReason>(Reason) : ETickroomReason::Unknown;
}

}  // namespace TickroomConvert
