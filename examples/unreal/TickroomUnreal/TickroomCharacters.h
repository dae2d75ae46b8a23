#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Character.h"
#include "Tools/Client/Client.h"
// Unreal wants this one last.
#include "TickroomCharacters.generated.h"

class UInputAction;
class UInputMappingContext;

// Stands where the client says. Unreal's own movement and collision are off, since the server decides both.
UCLASS()
class ATickroomRemoteCharacter : public ACharacter {
    GENERATED_BODY()

public:
    ATickroomRemoteCharacter();

    // For the Animation Blueprint.
    UPROPERTY(BlueprintReadOnly, Category = Tickroom)
    FString AnimatorState;

    void Show(const tickroom::Thing& Thing, const tickroom::Placement& Placement);
};

// The same, and it steers. The client predicts where that takes it.
UCLASS()
class ATickroomOwnCharacter : public ATickroomRemoteCharacter {
    GENERATED_BODY()

public:
    UPROPERTY(EditDefaultsOnly, Category = Tickroom)
    TObjectPtr<UInputMappingContext> Mapping;
    UPROPERTY(EditDefaultsOnly, Category = Tickroom)
    TObjectPtr<UInputAction> MoveAction;
    // The first is bit 0 of the input's buttons.
    UPROPERTY(EditDefaultsOnly, Category = Tickroom)
    TArray<TObjectPtr<UInputAction>> ButtonActions;

    void PawnClientRestart() override;
    void Tick(float DeltaSeconds) override;

private:
    class UEnhancedInputLocalPlayerSubsystem* FindInput() const;
};
