#include "TickroomSubsystem.h"

#include "Engine/GameInstance.h"
#include "TickroomBridge.h"
#include "TickroomConvert.h"
#include "TickroomModule.h"
#include "TickroomPoller.h"

using TickroomConvert::ToCore;
using TickroomConvert::ToUnreal;

// A dynamic delegate holds its object weakly, so the answer to an actor that has gone is dropped.
static tickroom_unreal::AnswerHandler ToHandler(const FTickroomOnAnswer& OnAnswer) {
    return [OnAnswer](const TickroomEvent& Event) { OnAnswer.ExecuteIfBound(TickroomConvert::ToAnswer(Event)); };
}

bool UTickroomSubsystem::ShouldCreateSubsystem(UObject* Outer) const {
    return Super::ShouldCreateSubsystem(Outer) && FTickroomModule::IsLibraryLoaded();
}

void UTickroomSubsystem::Initialize(FSubsystemCollectionBase& Collection) {
    Super::Initialize(Collection);
    Bridge = MakePimpl<FTickroomBridge>(*this);
    Poller = MakePimpl<FTickroomPoller>(*GetGameInstance(), Bridge->Session());
}

void UTickroomSubsystem::Deinitialize() {
    Poller.Reset();
    Disconnect();
    Super::Deinitialize();
}

TickroomClient* UTickroomSubsystem::GetClient() const {
    return Bridge->Session().Client();
}

bool UTickroomSubsystem::Connect(const FTickroomConnectOptions& Options) {
    if (Bridge->Session().Connect(ToCore(Options))) return true;
    UE_LOG(LogTickroom, Error, TEXT("Cannot connect: %s"), *ToUnreal(Bridge->Session().LastError().c_str()));
    return false;
}

void UTickroomSubsystem::Disconnect() {
    Bridge->Session().Disconnect();
}

FTickroomPlayer UTickroomSubsystem::GetPlayer() const {
    return ToUnreal(TickroomPlayer{tickroom_player_id(GetClient()), tickroom_player_name(GetClient())});
}

bool UTickroomSubsystem::GetRoom(FTickroomRoom& Room) const {
    const TickroomRoom* Found = tickroom_room(GetClient());
    Room = Found ? ToUnreal(*Found) : FTickroomRoom();
    return Found != nullptr;
}

FTickroomParty UTickroomSubsystem::GetParty() const {
    return Bridge->LastParty();
}

double UTickroomSubsystem::GetRoundTripSeconds() const {
    return tickroom_round_trip_s(GetClient());
}

int32 UTickroomSubsystem::Join(const FTickroomJoinOptions& Options, const FTickroomOnAnswer& OnAnswer) {
    return static_cast<int32>(Bridge->Session().Join(ToCore(Options), ToHandler(OnAnswer)));
}

int32 UTickroomSubsystem::ListRooms(const FString& Type, const TMap<FString, FString>& Filter,
                                    const FTickroomOnAnswer& OnAnswer) {
    return static_cast<int32>(Bridge->Session().ListRooms(ToCore(Type), ToCore(Filter), ToHandler(OnAnswer)));
}

int32 UTickroomSubsystem::Call(const FString& Name, const TArray<uint8>& Bytes, const FTickroomOnAnswer& OnAnswer) {
    return static_cast<int32>(Bridge->Session().Call(ToCore(Name), ToCore(Bytes), ToHandler(OnAnswer)));
}

int32 UTickroomSubsystem::ChangeParty(ETickroomPartyAction Action, const FString& Name,
                                      const FTickroomOnAnswer& OnAnswer) {
    return static_cast<int32>(
        Bridge->Session().ChangeParty(static_cast<int32>(Action), ToCore(Name), ToHandler(OnAnswer)));
}

int32 UTickroomSubsystem::ManageCharacters(ETickroomCharacterAction Action, const FString& Name,
                                           const FTickroomOnAnswer& OnAnswer) {
    return static_cast<int32>(
        Bridge->Session().ManageCharacters(static_cast<int32>(Action), ToCore(Name), ToHandler(OnAnswer)));
}

int32 UTickroomSubsystem::BecomeAccount(const FTickroomLogin& Login, const FTickroomOnAnswer& OnAnswer) {
    return static_cast<int32>(Bridge->Session().BecomeAccount(ToCore(Login), ToHandler(OnAnswer)));
}

int32 UTickroomSubsystem::ChangePassword(const FString& OldPassword, const FString& NewPassword,
                                         const FTickroomOnAnswer& OnAnswer) {
    return static_cast<int32>(
        Bridge->Session().ChangePassword(ToCore(OldPassword), ToCore(NewPassword), ToHandler(OnAnswer)));
}

void UTickroomSubsystem::Leave() {
    Bridge->Session().Leave();
}

void UTickroomSubsystem::Say(const FString& Text, ETickroomChatScope Scope, const FString& To) {
    Bridge->Session().Say(static_cast<int32>(Scope), ToCore(Text), ToCore(To));
}

void UTickroomSubsystem::SendPacket(int32 PacketId, const TArray<uint8>& Bytes) {
    Bridge->Session().SendPacket(static_cast<uint32>(PacketId), ToCore(Bytes));
}

void UTickroomSubsystem::SetActorClasses(TSubclassOf<APawn> OwnClass,
                                         const TMap<FString, TSubclassOf<AActor>>& ClassesByKind) {
    tickroom_unreal::ActorClasses Classes;
    Classes.own = OwnClass.Get();
    HeldClasses.Reset();
    HeldClasses.Add(OwnClass.Get());
    for (const TPair<FString, TSubclassOf<AActor>>& Pair : ClassesByKind) {
        Classes.byKind[ToCore(Pair.Key)] = Pair.Value.Get();
        HeldClasses.Add(Pair.Value.Get());
    }
    Bridge->Session().SetActorClasses(MoveTemp(Classes));
}

void UTickroomSubsystem::Steer(FVector2D Move, float AimDegrees, int32 Buttons) {
    Bridge->Session().Steer(
        {static_cast<float>(Move.X), static_cast<float>(Move.Y), AimDegrees, static_cast<uint32>(Buttons)});
}

int32 UTickroomSubsystem::GetOwnThing() const {
    return static_cast<int32>(tickroom_own_thing(GetClient()));
}

TArray<int32> UTickroomSubsystem::GetThings() const {
    TArray<int32> Things;
    for (const uint32 Thing : Bridge->Session().Things()) Things.Add(static_cast<int32>(Thing));
    return Things;
}

FString UTickroomSubsystem::GetKind(int32 Thing) const {
    return ToUnreal(tickroom_kind(GetClient(), static_cast<uint32>(Thing)));
}

AActor* UTickroomSubsystem::GetActorOf(int32 Thing) const {
    return Bridge->Stage().ActorOf(static_cast<uint32>(Thing));
}

int32 UTickroomSubsystem::GetThingOf(const AActor* Actor) const {
    return static_cast<int32>(Bridge->Stage().ThingOf(Actor));
}

bool UTickroomSubsystem::ThingHas(int32 Thing, const FString& Name) const {
    return tickroom_has(GetClient(), static_cast<uint32>(Thing), ToCore(Name).c_str());
}

FTickroomRecord UTickroomSubsystem::ReadComponent(int32 Thing, const FString& Name) const {
    return ToUnreal(Bridge->Session().Component(static_cast<uint32>(Thing), ToCore(Name)));
}

TArray<FTickroomRecord> UTickroomSubsystem::ReadRows(int32 Thing, const FString& Name) {
    TArray<FTickroomRecord> Rows;
    for (const tickroom_unreal::Record& Row : Bridge->Session().Rows(static_cast<uint32>(Thing), ToCore(Name)))
        Rows.Add(ToUnreal(Row));
    return Rows;
}
