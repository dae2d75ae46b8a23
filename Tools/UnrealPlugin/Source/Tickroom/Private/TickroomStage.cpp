#include "TickroomStage.h"

#include "Components/CapsuleComponent.h"
#include "Engine/GameInstance.h"
#include "Engine/World.h"
#include "GameFramework/Character.h"
#include "GameFramework/PlayerController.h"
#include "TickroomCharacter.h"
#include "TickroomConvert.h"

// A character's origin is the middle of its capsule, and the server gives the height of its feet.
static FVector LocationIn(const tickroom_unreal::Pose& Pose, const AActor& Actor) {
    FVector Location = TickroomConvert::ToUnreal(Pose.position);
    const ACharacter* Character = Cast<ACharacter>(&Actor);
    if (Character) Location.Z += Character->GetCapsuleComponent()->GetScaledCapsuleHalfHeight();
    return Location;
}

static FRotator RotationIn(const tickroom_unreal::Pose& Pose) {
    return FRotator(0.0, Pose.yawDegrees, 0.0);
}

AActor* FTickroomStage::ActorOf(uint32 Thing) const {
    AActor* Actor = Actors.FindRef(Thing).Get();
    // An actor of the last level may linger until it is collected.
    return Actor && Actor->GetWorld() == GameInstance.GetWorld() ? Actor : nullptr;
}

uint32 FTickroomStage::ThingOf(const AActor* Actor) const {
    for (const TPair<uint32, TWeakObjectPtr<AActor>>& Pair : Actors) {
        if (Actor && Pair.Value.Get() == Actor) return Pair.Key;
    }
    return 0;
}

bool FTickroomStage::IsReady() const {
    const UWorld* World = GameInstance.GetWorld();
    return World && World->HasBegunPlay() && !World->bIsTearingDown;
}

// In two steps, so that the actor knows its thing in Begin Play.
bool FTickroomStage::Spawn(uint32 Thing, tickroom_unreal::ActorClass Class, const tickroom_unreal::Pose& Pose) {
    FTransform Transform(RotationIn(Pose), TickroomConvert::ToUnreal(Pose.position));
    AActor* Actor = GameInstance.GetWorld()->SpawnActorDeferred<AActor>(
        static_cast<UClass*>(Class), Transform, nullptr, nullptr, ESpawnActorCollisionHandlingMethod::AlwaysSpawn);
    if (!Actor) return false;
    Actors.Add(Thing, Actor);
    if (ATickroomCharacter* Character = Cast<ATickroomCharacter>(Actor)) Character->Thing = static_cast<int32>(Thing);
    Transform.SetLocation(LocationIn(Pose, *Actor));
    Actor->FinishSpawning(Transform);
    if (HasActor(Thing)) return true;
    Actors.Remove(Thing);
    return false;
}

void FTickroomStage::Move(uint32 Thing, const tickroom_unreal::Pose& Pose) {
    AActor* Actor = ActorOf(Thing);
    if (!Actor) return;
    if (ATickroomCharacter* Character = Cast<ATickroomCharacter>(Actor))
        Character->ShowVelocity(TickroomConvert::ToUnreal(Pose.velocity));
    Actor->SetActorLocationAndRotation(LocationIn(Pose, *Actor), RotationIn(Pose));
}

bool FTickroomStage::Possess(uint32 Thing) {
    APlayerController* Controller = GameInstance.GetFirstLocalPlayerController();
    APawn* Pawn = Cast<APawn>(ActorOf(Thing));
    if (!Controller || !Pawn) return false;
    Controller->Possess(Pawn);
    return true;
}

void FTickroomStage::Destroy(uint32 Thing) {
    if (AActor* Actor = ActorOf(Thing)) Actor->Destroy();
    Actors.Remove(Thing);
}
