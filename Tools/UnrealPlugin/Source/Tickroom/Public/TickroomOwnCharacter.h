#pragma once

#include "CoreMinimal.h"
#include "Templates/PimplPtr.h"
#include "TickroomCharacter.h"
// Unreal wants this one last.
#include "TickroomOwnCharacter.generated.h"

class UCameraComponent;
class UInputAction;
class UInputMappingContext;
class USpringArmComponent;
struct FInputActionValue;

namespace tickroom_unreal {
class Steering;
}

/** The player's character, with a camera behind it. It steers, and the library predicts where that takes it. */
UCLASS()
class TICKROOMRUNTIME_API ATickroomOwnCharacter : public ATickroomCharacter {
    GENERATED_BODY()

public:
    ATickroomOwnCharacter(const FObjectInitializer& ObjectInitializer);

    UPROPERTY(EditDefaultsOnly, BlueprintReadOnly, Category = "Tickroom")
    TArray<TObjectPtr<UInputMappingContext>> MappingContexts;
    /** An Axis2D. X is to the camera's right, and Y is where it looks. */
    UPROPERTY(EditDefaultsOnly, BlueprintReadOnly, Category = "Tickroom")
    TObjectPtr<UInputAction> MoveAction;
    /** Each is an Axis2D, of the camera's yaw and pitch. */
    UPROPERTY(EditDefaultsOnly, BlueprintReadOnly, Category = "Tickroom")
    TArray<TObjectPtr<UInputAction>> LookActions;
    /** The first is bit 0 of the input's buttons. There may be 32. */
    UPROPERTY(EditDefaultsOnly, BlueprintReadOnly, Category = "Tickroom")
    TArray<TObjectPtr<UInputAction>> ButtonActions;
    /** Whether it faces and aims where the camera looks, and not where it walks. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    bool bAimsWithCamera = false;

    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Camera")
    TObjectPtr<USpringArmComponent> CameraArm;
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Camera")
    TObjectPtr<UCameraComponent> Camera;

    void Tick(float DeltaSeconds) override;

protected:
    void SetupPlayerInputComponent(UInputComponent* PlayerInputComponent) override;

private:
    void HandleMove(const FInputActionValue& Value);
    void HandleLook(const FInputActionValue& Value);
    void HandleButton(int32 Bit);

    TPimplPtr<tickroom_unreal::Steering> Steering;
};
