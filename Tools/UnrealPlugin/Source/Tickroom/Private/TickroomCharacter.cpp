#include "TickroomCharacter.h"

void UTickroomMovementComponent::ShowVelocity(const FVector& NewVelocity) {
    MovementMode = MOVE_Walking;
    Velocity = NewVelocity;
    // The Animation Blueprints of Unreal's templates stand idle while the acceleration is zero.
    Acceleration = NewVelocity.GetSafeNormal2D() * GetMaxAcceleration();
    UpdateComponentVelocity();
}

void UTickroomMovementComponent::TickComponent(float /*DeltaTime*/, ELevelTick /*TickType*/,
                                               FActorComponentTickFunction* /*ThisTickFunction*/) {}

// Unreal's own would look for a floor, and start to fall where the level has none.
void UTickroomMovementComponent::SetDefaultMovementMode() {
    MovementMode = MOVE_Walking;
}

ATickroomCharacter::ATickroomCharacter(const FObjectInitializer& ObjectInitializer)
    : Super(ObjectInitializer.SetDefaultSubobjectClass<UTickroomMovementComponent>(
          ACharacter::CharacterMovementComponentName)) {
    bUseControllerRotationYaw = false;
}

void ATickroomCharacter::ShowVelocity(const FVector& NewVelocity) {
    if (UTickroomMovementComponent* Movement = Cast<UTickroomMovementComponent>(GetCharacterMovement()))
        Movement->ShowVelocity(NewVelocity);
}
