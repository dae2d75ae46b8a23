#pragma once

#include "Core/Stage.h"
#include "CoreMinimal.h"
#include "UObject/WeakObjectPtrTemplates.h"

class AActor;
class UGameInstance;

// The level that a game instance is playing, as the session sees it.
class FTickroomStage final : public tickroom_unreal::Stage {
public:
    explicit FTickroomStage(UGameInstance& InGameInstance) : GameInstance(InGameInstance) {}

    // Null and 0 for none.
    AActor* ActorOf(uint32 Thing) const;
    uint32 ThingOf(const AActor* Actor) const;

    bool IsReady() const override;
    bool HasActor(uint32 Thing) const override { return ActorOf(Thing) != nullptr; }
    bool Spawn(uint32 Thing, tickroom_unreal::ActorClass Class, const tickroom_unreal::Pose& Pose) override;
    void Move(uint32 Thing, const tickroom_unreal::Pose& Pose) override;
    bool Possess(uint32 Thing) override;
    void Destroy(uint32 Thing) override;

private:
    UGameInstance& GameInstance;
    TMap<uint32, TWeakObjectPtr<AActor>> Actors;
};
