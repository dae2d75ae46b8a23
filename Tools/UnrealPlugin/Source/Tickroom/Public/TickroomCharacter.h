#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Character.h"
#include "GameFramework/CharacterMovementComponent.h"
// Unreal wants this one last.
#include "TickroomCharacter.generated.h"

/** Moves nothing, since the server does that. It holds what an Animation Blueprint asks a movement component for. */
UCLASS()
class TICKROOMRUNTIME_API UTickroomMovementComponent : public UCharacterMovementComponent {
    GENERATED_BODY()

public:
    void ShowVelocity(const FVector& NewVelocity);

    void TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) override;
    void SetDefaultMovementMode() override;
};

/** Shows another player, or a monster. */
UCLASS()
class TICKROOMRUNTIME_API ATickroomCharacter : public ACharacter {
    GENERATED_BODY()

public:
    ATickroomCharacter(const FObjectInitializer& ObjectInitializer);

    /** The thing that it shows, from Begin Play on. */
    UPROPERTY(BlueprintReadOnly, Transient, Category = "Tickroom")
    int32 Thing = 0;

    void ShowVelocity(const FVector& NewVelocity);
};
