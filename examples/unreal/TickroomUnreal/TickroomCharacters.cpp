#include "TickroomCharacters.h"

#include "Components/CapsuleComponent.h"
#include "Engine/GameInstance.h"
#include "Engine/LocalPlayer.h"
#include "EnhancedInputSubsystems.h"
#include "EnhancedPlayerInput.h"
#include "GameFramework/CharacterMovementComponent.h"
#include "GameFramework/PlayerController.h"
#include "TickroomSubsystem.h"

ATickroomRemoteCharacter::ATickroomRemoteCharacter() {
    GetCharacterMovement()->PrimaryComponentTick.bStartWithTickEnabled = false;
    GetCharacterMovement()->bAutoActivate = false;
    GetCapsuleComponent()->SetCollisionEnabled(ECollisionEnabled::NoCollision);
    bUseControllerRotationYaw = false;
}

void ATickroomRemoteCharacter::Show(const tickroom::Thing& Thing, const tickroom::Placement& Placement) {
    const float Z = Placement.height + GetCapsuleComponent()->GetScaledCapsuleHalfHeight();
    SetActorLocationAndRotation(FVector(Placement.position.x, Placement.position.y, Z),
                                FRotator(0, Placement.rotationDegrees, 0));
    AnimatorState = UTF8_TO_TCHAR(std::string(Thing.Get("Animator").Text("state")).c_str());
}

UEnhancedInputLocalPlayerSubsystem* ATickroomOwnCharacter::FindInput() const {
    const APlayerController* Player = GetController<APlayerController>();
    return Player ? ULocalPlayer::GetSubsystem<UEnhancedInputLocalPlayerSubsystem>(Player->GetLocalPlayer()) : nullptr;
}

void ATickroomOwnCharacter::PawnClientRestart() {
    Super::PawnClientRestart();
    if (UEnhancedInputLocalPlayerSubsystem* Input = FindInput()) Input->AddMappingContext(Mapping, 0);
}

void ATickroomOwnCharacter::Tick(float DeltaSeconds) {
    Super::Tick(DeltaSeconds);
    const UEnhancedInputLocalPlayerSubsystem* Input = FindInput();
    if (!Input) return;
    uint32 Buttons = 0;
    for (int32 Bit = 0; Bit < FMath::Min(ButtonActions.Num(), 32); ++Bit) {
        if (Input->GetPlayerInput()->GetActionValue(ButtonActions[Bit]).Get<bool>()) Buttons |= 1U << Bit;
    }
    // The stick's y is forward, which is the way that the camera looks.
    const FVector2D Stick = Input->GetPlayerInput()->GetActionValue(MoveAction).Get<FVector2D>();
    const auto Yaw = static_cast<float>(GetControlRotation().Yaw);
    const tickroom::Vec2 Move =
        tickroom::Rotate({static_cast<float>(Stick.Y), static_cast<float>(Stick.X)}, tickroom::Heading(Yaw));
    GetGameInstance()->GetSubsystem<UTickroomSubsystem>()->GetClient().Steer(Move, Yaw, Buttons);
}
