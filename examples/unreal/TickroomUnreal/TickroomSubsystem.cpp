#include "TickroomSubsystem.h"

#include "Engine/GameInstance.h"
#include "Engine/World.h"
#include "GameFramework/PlayerController.h"
#include "Modules/ModuleManager.h"
#include "TickroomCharacters.h"

IMPLEMENT_MODULE(FDefaultModuleImpl, TickroomUnreal)

void UTickroomSubsystem::Initialize(FSubsystemCollectionBase& Collection) {
    Super::Initialize(Collection);
    Client = MakeUnique<tickroom::Client>();
    Client->callbacks.onThingEntered = [this](const tickroom::Thing& Thing) { Spawn(Thing); };
    Client->callbacks.onThingLeft = [this](const tickroom::Thing& Thing) {
        TWeakObjectPtr<ATickroomRemoteCharacter> Actor;
        if (Actors.RemoveAndCopyValue(Thing.id, Actor) && Actor.IsValid()) Actor->Destroy();
    };
    Client->callbacks.onChat = [this](const tickroom::ChatLine& Line) {
        OnChat.Broadcast(UTF8_TO_TCHAR((Line.from + ": " + Line.text).c_str()));
    };
    Client->callbacks.onDisconnected = [this](tickroom::Reason, const std::string& Text) {
        OnDisconnected.Broadcast(UTF8_TO_TCHAR(Text.c_str()));
    };
}

void UTickroomSubsystem::Connect(const FString& Host, int32 Port, const FString& Name, const FString& RoomType) {
    Client->Connect(
        {.server = {TCHAR_TO_UTF8(*Host), static_cast<uint16>(Port)}, .login = {.name = TCHAR_TO_UTF8(*Name)}});
    Client->Join({TCHAR_TO_UTF8(*RoomType)});
}

void UTickroomSubsystem::Say(const FString& Text) {
    Client->Say(TCHAR_TO_UTF8(*Text));
}

void UTickroomSubsystem::Tick(float /*DeltaSeconds*/) {
    Client->Poll();
    for (const tickroom::Thing& Thing : Client->GetWorld().Things()) {
        if (ATickroomRemoteCharacter* Actor = Actors.FindRef(Thing.id).Get())
            Actor->Show(Thing, Client->PlacementOf(Thing));
    }
}

void UTickroomSubsystem::Spawn(const tickroom::Thing& Thing) {
    const bool bIsOwn = Thing.id == Client->GetWorld().Own().thing;
    UClass* Class = bIsOwn ? OwnClass.Get() : ClassesByKind.FindRef(UTF8_TO_TCHAR(Thing.Kind().c_str())).Get();
    if (!Class) return;
    FActorSpawnParameters Parameters;
    Parameters.SpawnCollisionHandlingOverride = ESpawnActorCollisionHandlingMethod::AlwaysSpawn;
    ATickroomRemoteCharacter* Actor = GetWorld()->SpawnActor<ATickroomRemoteCharacter>(Class, Parameters);
    Actors.Add(Thing.id, Actor);
    if (APlayerController* Controller = GetGameInstance()->GetFirstLocalPlayerController(); bIsOwn && Controller)
        Controller->Possess(Actor);
}
