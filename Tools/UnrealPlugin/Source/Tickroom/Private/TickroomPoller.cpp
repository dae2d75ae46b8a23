#include "TickroomPoller.h"

#include "Engine/GameInstance.h"
#include "TickroomConvert.h"
#include "TickroomModule.h"

void FTickroomPoller::Tick(float /*DeltaTime*/) {
    if (!Session.Poll()) {
        UE_LOG(LogTickroom, Error, TEXT("A poll has failed: %s"),
               *TickroomConvert::ToUnreal(Session.LastError().c_str()));
    }
}

// With a world, the tick comes after the pawns have steered and before the camera is updated.
UWorld* FTickroomPoller::GetTickableGameObjectWorld() const {
    return GameInstance.GetWorld();
}

TStatId FTickroomPoller::GetStatId() const {
    RETURN_QUICK_DECLARE_CYCLE_STAT(FTickroomPoller, STATGROUP_Tickables);
}
