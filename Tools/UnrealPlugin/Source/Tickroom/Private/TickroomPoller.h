#pragma once

#include "Core/Session.h"
#include "CoreMinimal.h"
#include "Tickable.h"

class UGameInstance;

// Polls the session in each frame, for as long as it lives. It is apart from the subsystem because a tickable registers
// itself when it is constructed, which is safe only on the game thread, and Unreal may construct a UObject on another.
class FTickroomPoller final : public FTickableGameObject {
public:
    FTickroomPoller(const UGameInstance& InGameInstance, tickroom_unreal::Session& InSession)
        : GameInstance(InGameInstance), Session(InSession) {}

    void Tick(float DeltaTime) override;
    // The server closes a client that does not poll.
    bool IsTickableWhenPaused() const override { return true; }
    UWorld* GetTickableGameObjectWorld() const override;
    TStatId GetStatId() const override;

private:
    const UGameInstance& GameInstance;
    tickroom_unreal::Session& Session;
};
