#pragma once

#include <memory>

#include "Core/Session.h"
#include "CoreMinimal.h"
#include "TickroomStage.h"
#include "TickroomTypes.h"

class UTickroomSubsystem;

// Owns the subsystem's session, and turns what the session says into the subsystem's Blueprint events.
class FTickroomBridge final : public tickroom_unreal::Listener {
public:
    explicit FTickroomBridge(UTickroomSubsystem& InSubsystem);

    tickroom_unreal::Session& Session() const { return *OwnedSession; }
    const FTickroomStage& Stage() const { return OwnedStage; }
    const FTickroomParty& LastParty() const { return Party; }

private:
    void OnWelcome() override;
    void OnReconnecting(const char* Why) override;
    void OnDisconnected(int32 Reason, const char* Text) override;
    void OnJoined(uint32 Request, const TickroomRoom& Room) override;
    void OnLeftRoom(const char* Text) override;
    void OnRefused(uint32 Request, int32 Reason, const char* Text) override;
    void OnReply(uint32 Request, std::span<const uint8> Bytes) override;
    void OnThingEntered(uint32 Thing, const char* Kind) override;
    void OnThingLeft(uint32 Thing, const char* Kind) override;
    void OnRows(uint32 Thing, const char* Name) override;
    void OnGameEvent(const char* Name, const tickroom_unreal::Record& Fields) override;
    void OnChat(int32 Scope, const TickroomPlayer& From, const char* To, const char* Text) override;
    void OnParty(std::span<const TickroomPlayer> Members, std::span<const TickroomPlayer> InvitedBy,
                 const char* Queue) override;
    void OnPacket(uint32 Id, std::span<const uint8> Bytes) override;

    UTickroomSubsystem& Subsystem;
    FTickroomStage OwnedStage;
    const std::unique_ptr<tickroom_unreal::Session> OwnedSession;
    FTickroomParty Party;
};
