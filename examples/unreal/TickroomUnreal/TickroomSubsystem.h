#pragma once

#include "CoreMinimal.h"
#include "Subsystems/GameInstanceSubsystem.h"
#include "Tickable.h"
#include "Tools/Client/Client.h"
// Unreal wants this one last.
#include "TickroomSubsystem.generated.h"

class ATickroomRemoteCharacter;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FTickroomText, const FString&, Text);

// Owns the connection across levels, and keeps an actor for each thing in view.
UCLASS()
class UTickroomSubsystem : public UGameInstanceSubsystem, public FTickableGameObject {
    GENERATED_BODY()

public:
    UPROPERTY(BlueprintReadWrite, Category = Tickroom)
    TSubclassOf<ATickroomRemoteCharacter> OwnClass;
    // A thing of any other kind gets no actor.
    UPROPERTY(BlueprintReadWrite, Category = Tickroom)
    TMap<FString, TSubclassOf<ATickroomRemoteCharacter>> ClassesByKind;

    UPROPERTY(BlueprintAssignable)
    FTickroomText OnChat;
    UPROPERTY(BlueprintAssignable)
    FTickroomText OnDisconnected;

    UFUNCTION(BlueprintCallable, Category = Tickroom)
    void Connect(const FString& Host, int32 Port, const FString& Name, const FString& RoomType);
    UFUNCTION(BlueprintCallable, Category = Tickroom)
    void Say(const FString& Text);

    tickroom::Client& GetClient() const { return *Client; }

    void Initialize(FSubsystemCollectionBase& Collection) override;
    void Deinitialize() override { Client.Reset(); }
    void Tick(float DeltaSeconds) override;
    bool IsTickable() const override { return Client.IsValid(); }
    TStatId GetStatId() const override { RETURN_QUICK_DECLARE_CYCLE_STAT(UTickroomSubsystem, STATGROUP_Tickables); }

private:
    void Spawn(const tickroom::Thing& Thing);

    TUniquePtr<tickroom::Client> Client;
    TMap<uint32, TWeakObjectPtr<ATickroomRemoteCharacter>> Actors;
};
