#include "TickroomBridge.h"

#include "Engine/GameInstance.h"
#include "TickroomConvert.h"
#include "TickroomModule.h"
#include "TickroomSubsystem.h"

using TickroomConvert::ToReason;
using TickroomConvert::ToUnreal;

FTickroomBridge::FTickroomBridge(UTickroomSubsystem& InSubsystem)
    : Subsystem(InSubsystem),
      OwnedStage(*InSubsystem.GetGameInstance()),
      OwnedSession(tickroom_unreal::Session::Create(*this, OwnedStage)) {
    if (!OwnedSession) {
        UE_LOG(LogTickroom, Fatal, TEXT("The system has no threads or memory to spare for a client"));
    }
}

void FTickroomBridge::OnWelcome() {
    Subsystem.OnWelcome.Broadcast(Subsystem.GetPlayer());
}

void FTickroomBridge::OnReconnecting(const char* Why) {
    UE_LOG(LogTickroom, Log, TEXT("Reconnecting: %s"), *ToUnreal(Why));
    Subsystem.OnReconnecting.Broadcast(ToUnreal(Why));
}

void FTickroomBridge::OnDisconnected(int32 Reason, const char* Text) {
    UE_LOG(LogTickroom, Warning, TEXT("Disconnected: %s"), *ToUnreal(Text));
    Subsystem.OnDisconnected.Broadcast(ToReason(Reason), ToUnreal(Text));
}

void FTickroomBridge::OnJoined(uint32 Request, const TickroomRoom& Room) {
    Subsystem.OnJoined.Broadcast(static_cast<int32>(Request), ToUnreal(Room));
}

void FTickroomBridge::OnLeftRoom(const char* Text) {
    Subsystem.OnLeftRoom.Broadcast(ToUnreal(Text));
}

void FTickroomBridge::OnRefused(uint32 Request, int32 Reason, const char* Text) {
    UE_LOG(LogTickroom, Log, TEXT("Request %u was refused: %s"), Request, *ToUnreal(Text));
    Subsystem.OnRefused.Broadcast(static_cast<int32>(Request), ToReason(Reason), ToUnreal(Text));
}

void FTickroomBridge::OnReply(uint32 Request, std::span<const uint8> Bytes) {
    Subsystem.OnReply.Broadcast(static_cast<int32>(Request), ToUnreal(Bytes));
}

void FTickroomBridge::OnThingEntered(uint32 Thing, const char* Kind) {
    Subsystem.OnThingEntered.Broadcast(static_cast<int32>(Thing), ToUnreal(Kind), OwnedStage.ActorOf(Thing));
}

void FTickroomBridge::OnThingLeft(uint32 Thing, const char* Kind) {
    Subsystem.OnThingLeft.Broadcast(static_cast<int32>(Thing), ToUnreal(Kind), OwnedStage.ActorOf(Thing));
}

void FTickroomBridge::OnRows(uint32 Thing, const char* Name) {
    Subsystem.OnRows.Broadcast(static_cast<int32>(Thing), ToUnreal(Name));
}

void FTickroomBridge::OnGameEvent(const char* Name, const tickroom_unreal::Record& Fields) {
    Subsystem.OnGameEvent.Broadcast(ToUnreal(Name), ToUnreal(Fields));
}

void FTickroomBridge::OnChat(int32 Scope, const TickroomPlayer& From, const char* To, const char* Text) {
    FTickroomChatLine Line;
    Line.Scope = static_cast<ETickroomChatScope>(Scope);
    Line.From = ToUnreal(From);
    Line.To = ToUnreal(To);
    Line.Text = ToUnreal(Text);
    Subsystem.OnChat.Broadcast(Line);
}

void FTickroomBridge::OnParty(std::span<const TickroomPlayer> Members, std::span<const TickroomPlayer> InvitedBy,
                              const char* Queue) {
    Party.Members = ToUnreal(Members);
    Party.InvitedBy = ToUnreal(InvitedBy);
    Party.Queue = ToUnreal(Queue);
    Subsystem.OnParty.Broadcast(Party);
}

void FTickroomBridge::OnPacket(uint32 Id, std::span<const uint8> Bytes) {
    Subsystem.OnPacket.Broadcast(static_cast<int32>(Id), ToUnreal(Bytes));
}
