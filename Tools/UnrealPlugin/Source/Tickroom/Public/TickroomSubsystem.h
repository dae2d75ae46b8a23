#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Actor.h"
#include "GameFramework/Pawn.h"
#include "Subsystems/GameInstanceSubsystem.h"
#include "Templates/PimplPtr.h"
#include "Templates/SubclassOf.h"
#include "TickroomTypes.h"
// Unreal wants this one last.
#include "TickroomSubsystem.generated.h"

class FTickroomBridge;
class FTickroomPoller;

DECLARE_DYNAMIC_DELEGATE_OneParam(FTickroomOnAnswer, const FTickroomAnswer&, Answer);

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FTickroomOnWelcome, const FTickroomPlayer&, Player);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FTickroomOnText, const FString&, Text);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FTickroomOnDisconnected, ETickroomReason, Reason, const FString&, Text);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FTickroomOnJoined, int32, Request, const FTickroomRoom&, Room);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_ThreeParams(FTickroomOnRefused, int32, Request, ETickroomReason, Reason,
                                               const FString&, Text);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FTickroomOnReply, int32, Request, const TArray<uint8>&, Bytes);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_ThreeParams(FTickroomOnThing, int32, Thing, const FString&, Kind, AActor*, Actor);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FTickroomOnRows, int32, Thing, const FString&, Name);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FTickroomOnGameEvent, const FString&, Name, const FTickroomRecord&,
                                             Fields);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FTickroomOnChat, const FTickroomChatLine&, Line);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FTickroomOnParty, const FTickroomParty&, Party);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FTickroomOnPacket, int32, PacketId, const TArray<uint8>&, Bytes);

/** Holds the connection to a Tickroom server across levels, and keeps an actor for each thing in view. */
UCLASS()
class TICKROOMRUNTIME_API UTickroomSubsystem : public UGameInstanceSubsystem {
    GENERATED_BODY()

public:
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnWelcome OnWelcome;
    /** The connection has dropped. On Welcome or On Disconnected follows. */
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnText OnReconnecting;
    /** The connection has failed or ended for good. Disconnect does not cause this event. */
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnDisconnected OnDisconnected;
    /** The request is 0 if the server has moved the player. */
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnJoined OnJoined;
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnText OnLeftRoom;
    /** The request is 0 for what has no number, such as a line of chat. */
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnRefused OnRefused;
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnReply OnReply;
    /** The actor is None for a thing that has none. */
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnThing OnThingEntered;
    /** Its components are gone already. Its actor is destroyed after this event. */
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnThing OnThingLeft;
    /** A list, a map or a private component of this thing has come, changed or gone. */
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnRows OnRows;
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnGameEvent OnGameEvent;
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnChat OnChat;
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnParty OnParty;
    /** A packet of the game's own. */
    UPROPERTY(BlueprintAssignable, Category = "Tickroom")
    FTickroomOnPacket OnPacket;

    /** Requests may follow at once, and wait for the welcome. False, with a line in the log, for bad options. */
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Connection")
    bool Connect(const FTickroomConnectOptions& Options);
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Connection")
    void Disconnect();
    /** Its id is 0 until the welcome. */
    UFUNCTION(BlueprintPure, Category = "Tickroom|Connection")
    FTickroomPlayer GetPlayer() const;
    /** False outside a room. */
    UFUNCTION(BlueprintPure, Category = "Tickroom|Connection")
    bool GetRoom(FTickroomRoom& Room) const;
    UFUNCTION(BlueprintPure, Category = "Tickroom|Connection")
    FTickroomParty GetParty() const;
    UFUNCTION(BlueprintPure, Category = "Tickroom|Connection")
    double GetRoundTripSeconds() const;

    // Each of these returns the number of its request. OnAnswer may be unbound, and otherwise runs exactly once.

    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests", meta = (AutoCreateRefTerm = "OnAnswer"))
    int32 Join(const FTickroomJoinOptions& Options, const FTickroomOnAnswer& OnAnswer);
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests", meta = (AutoCreateRefTerm = "Filter,OnAnswer"))
    int32 ListRooms(const FString& Type, const TMap<FString, FString>& Filter, const FTickroomOnAnswer& OnAnswer);
    /** The name is package.Service/Method, and the bytes are the method's request in Protobuf. */
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests", meta = (AutoCreateRefTerm = "Bytes,OnAnswer"))
    int32 Call(const FString& Name, const TArray<uint8>& Bytes, const FTickroomOnAnswer& OnAnswer);
    /** The name is that of a player or of a queue, as the action needs. */
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests", meta = (AutoCreateRefTerm = "OnAnswer"))
    int32 ChangeParty(ETickroomPartyAction Action, const FString& Name, const FTickroomOnAnswer& OnAnswer);
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests", meta = (AutoCreateRefTerm = "OnAnswer"))
    int32 ManageCharacters(ETickroomCharacterAction Action, const FString& Name, const FTickroomOnAnswer& OnAnswer);
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests", meta = (AutoCreateRefTerm = "OnAnswer"))
    int32 BecomeAccount(const FTickroomLogin& Login, const FTickroomOnAnswer& OnAnswer);
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests", meta = (AutoCreateRefTerm = "OnAnswer"))
    int32 ChangePassword(const FString& OldPassword, const FString& NewPassword, const FTickroomOnAnswer& OnAnswer);

    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests")
    void Leave();
    /** To is the name of a player, for a whisper. */
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests")
    void Say(const FString& Text, ETickroomChatScope Scope, const FString& To);
    /** A packet of the game's own, with an id under 60000. */
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Requests", meta = (AutoCreateRefTerm = "Bytes"))
    void SendPacket(int32 PacketId, const TArray<uint8>& Bytes);

    /** The player possesses an actor of the first class. A thing of a kind that is not in the map gets no actor. */
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Things", meta = (AutoCreateRefTerm = "ClassesByKind"))
    void SetActorClasses(TSubclassOf<APawn> OwnClass, const TMap<FString, TSubclassOf<AActor>>& ClassesByKind);
    /** For a pawn of your own. The move is in the world's axes, and holds for this frame only. */
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Things")
    void Steer(FVector2D Move, float AimDegrees, int32 Buttons);

    UFUNCTION(BlueprintPure, Category = "Tickroom|Things")
    int32 GetOwnThing() const;
    UFUNCTION(BlueprintPure, Category = "Tickroom|Things")
    TArray<int32> GetThings() const;
    UFUNCTION(BlueprintPure, Category = "Tickroom|Things")
    FString GetKind(int32 Thing) const;
    UFUNCTION(BlueprintPure, Category = "Tickroom|Things")
    AActor* GetActorOf(int32 Thing) const;
    /** It works from the actor's Begin Play on. 0 for an actor that shows no thing. */
    UFUNCTION(BlueprintPure, Category = "Tickroom|Things")
    int32 GetThingOf(const AActor* Actor) const;
    /** Whether the thing shows this player a component, list or map of that name. */
    UFUNCTION(BlueprintPure, Category = "Tickroom|Things")
    bool ThingHas(int32 Thing, const FString& Name) const;
    UFUNCTION(BlueprintPure, Category = "Tickroom|Things")
    FTickroomRecord ReadComponent(int32 Thing, const FString& Name) const;
    /** The rows of a list or a map, in the order of their keys. It is not pure, so a loop reads them only once. */
    UFUNCTION(BlueprintCallable, Category = "Tickroom|Things")
    TArray<FTickroomRecord> ReadRows(int32 Thing, const FString& Name);

    // For the rest of tickroom.h. Leave it to the subsystem to connect, disconnect, poll, take events and destroy.
    TickroomClient* GetClient() const;

    bool ShouldCreateSubsystem(UObject* Outer) const override;
    void Initialize(FSubsystemCollectionBase& Collection) override;
    void Deinitialize() override;

private:
    // The session holds bare pointers to these, which the garbage collector does not see.
    UPROPERTY(Transient)
    TArray<TObjectPtr<UClass>> HeldClasses;

    // It outlasts Deinitialize, so that a widget which calls late finds a client that is merely disconnected.
    TPimplPtr<FTickroomBridge> Bridge;
    TPimplPtr<FTickroomPoller> Poller;
};
