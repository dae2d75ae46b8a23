#include "TickroomOwnCharacter.h"

#include "Camera/CameraComponent.h"
#include "Core/Steering.h"
#include "Engine/GameInstance.h"
#include "Engine/LocalPlayer.h"
#include "EnhancedInputComponent.h"
#include "EnhancedInputSubsystems.h"
#include "GameFramework/PlayerController.h"
#include "GameFramework/SpringArmComponent.h"
#include "InputAction.h"
#include "InputActionValue.h"
#include "InputMappingContext.h"
#include "TickroomModule.h"
#include "TickroomSubsystem.h"

ATickroomOwnCharacter::ATickroomOwnCharacter(const FObjectInitializer& ObjectInitializer)
    : Super(ObjectInitializer), Steering(MakePimpl<tickroom_unreal::Steering>()) {
    PrimaryActorTick.bCanEverTick = true;
    CameraArm = CreateDefaultSubobject<USpringArmComponent>(TEXT("CameraArm"));
    CameraArm->SetupAttachment(GetRootComponent());
    CameraArm->TargetArmLength = 400.0F;
    CameraArm->bUsePawnControlRotation = true;
    // The subsystem turns the character after the arm's tick, and that must not swing the camera.
    CameraArm->SetUsingAbsoluteRotation(true);
    Camera = CreateDefaultSubobject<UCameraComponent>(TEXT("Camera"));
    Camera->SetupAttachment(CameraArm, USpringArmComponent::SocketName);
}

void ATickroomOwnCharacter::SetupPlayerInputComponent(UInputComponent* PlayerInputComponent) {
    Super::SetupPlayerInputComponent(PlayerInputComponent);
    const APlayerController* Player = GetController<APlayerController>();
    UEnhancedInputLocalPlayerSubsystem* Mappings =
        Player ? ULocalPlayer::GetSubsystem<UEnhancedInputLocalPlayerSubsystem>(Player->GetLocalPlayer()) : nullptr;
    UEnhancedInputComponent* Bindings = Cast<UEnhancedInputComponent>(PlayerInputComponent);
    if (!Mappings || !Bindings) {
        UE_LOG(LogTickroom, Error, TEXT("%s cannot steer, since the project does not use Enhanced Input"), *GetName());
        return;
    }

    for (const UInputMappingContext* Context : MappingContexts) {
        if (Context) Mappings->AddMappingContext(Context, 0);
    }
    if (MoveAction) Bindings->BindAction(MoveAction, ETriggerEvent::Triggered, this, &ThisClass::HandleMove);
    for (const UInputAction* Action : LookActions) {
        if (Action) Bindings->BindAction(Action, ETriggerEvent::Triggered, this, &ThisClass::HandleLook);
    }
    for (int32 Bit = 0; Bit < ButtonActions.Num(); ++Bit) {
        const UInputAction* Action = ButtonActions[Bit];
        if (Action) Bindings->BindAction(Action, ETriggerEvent::Triggered, this, &ThisClass::HandleButton, Bit);
    }
}

void ATickroomOwnCharacter::HandleMove(const FInputActionValue& Value) {
    const FVector2D Stick = Value.Get<FVector2D>();
    Steering->AddStick(static_cast<float>(Stick.X), static_cast<float>(Stick.Y));
}

void ATickroomOwnCharacter::HandleLook(const FInputActionValue& Value) {
    const FVector2D Turn = Value.Get<FVector2D>();
    AddControllerYawInput(static_cast<float>(Turn.X));
    AddControllerPitchInput(static_cast<float>(Turn.Y));
}

void ATickroomOwnCharacter::HandleButton(int32 Bit) {
    Steering->Press(Bit);
}

// A controller ticks before its pawn, so the handlers have had this frame's input.
void ATickroomOwnCharacter::Tick(float DeltaSeconds) {
    Super::Tick(DeltaSeconds);
    const tickroom_unreal::Input Input =
        Steering->Take(static_cast<float>(GetControlRotation().Yaw), static_cast<float>(GetActorRotation().Yaw),
                       bAimsWithCamera ? tickroom_unreal::Facing::Camera : tickroom_unreal::Facing::Movement);
    UTickroomSubsystem* Subsystem = UGameInstance::GetSubsystem<UTickroomSubsystem>(GetGameInstance());
    if (Subsystem && IsLocallyControlled())
        Subsystem->Steer(FVector2D(Input.moveX, Input.moveY), Input.aimDegrees, static_cast<int32>(Input.buttons));
}
