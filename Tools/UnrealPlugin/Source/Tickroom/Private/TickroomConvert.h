#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "Core/Session.h"
#include "CoreMinimal.h"
#include "TickroomTypes.h"

// Between Unreal's types and those of the folder Core and of tickroom.h.
namespace TickroomConvert {

std::string ToCore(const FString& Text);
// A view of the array.
std::span<const std::uint8_t> ToCore(const TArray<uint8>& Bytes);
tickroom_unreal::RoomOptions ToCore(const TMap<FString, FString>& Options);
tickroom_unreal::Login ToCore(const FTickroomLogin& Login);
tickroom_unreal::ConnectOptions ToCore(const FTickroomConnectOptions& Options);
tickroom_unreal::JoinOptions ToCore(const FTickroomJoinOptions& Join);
tickroom_unreal::Record ToCore(const FTickroomRecord& Record);

FString ToUnreal(const char* Utf8);
FVector ToUnreal(const tickroom_unreal::Vector& Vector);
TArray<uint8> ToUnreal(std::span<const std::uint8_t> Bytes);
FTickroomPlayer ToUnreal(const TickroomPlayer& Player);
TArray<FTickroomPlayer> ToUnreal(std::span<const TickroomPlayer> Players);
FTickroomRoom ToUnreal(const TickroomRoom& Room);
FTickroomRecord ToUnreal(const tickroom_unreal::Record& Record);
FTickroomAnswer ToAnswer(const TickroomEvent& Event);
// One that is newer than the plug-in becomes Unknown.
ETickroomReason ToReason(std::int32_t Reason);

}  // namespace TickroomConvert
