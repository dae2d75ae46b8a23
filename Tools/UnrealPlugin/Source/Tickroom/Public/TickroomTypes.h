#pragma once

// Blueprint has no unsigned 32-bit or 64-bit integers. Ids of things and numbers of requests are int32 here, and a
// player's id is the int64 with the same bits.

#include <memory>

#include "CoreMinimal.h"
#include "tickroom.h"
// Unreal wants this one last.
#include "TickroomTypes.generated.h"

// The first five enums have the numbers of their constants in tickroom.h.

UENUM(BlueprintType)
enum class ETickroomReason : uint8 {
    Unknown,
    VersionMismatch,
    BadRequest,
    NotFound,
    Full,
    Busy,
    Denied,
    Kicked,
    Shutdown,
    ConnectionLost,
    Replaced,
    Banned,
    TimedOut,
    Failed
};

UENUM(BlueprintType)
enum class ETickroomChatScope : uint8 { Room, Whisper, Server, Notice, Party };

UENUM(BlueprintType)
enum class ETickroomJoinMode : uint8 { JoinOrCreate, Existing, New, ById };

UENUM(BlueprintType)
enum class ETickroomPartyAction : uint8 { Invite, Accept, Decline, Leave, Expel, MakeLeader, JoinQueue, LeaveQueue };

UENUM(BlueprintType)
enum class ETickroomCharacterAction : uint8 { List, Create, Erase };

USTRUCT(BlueprintType)
struct TICKROOMRUNTIME_API FTickroomLogin {
    GENERATED_BODY()

    /** Empty for a guest; "register" or "password", with a password as the secret; "token"; or the game's own. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FString Method;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FString Name;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FString Secret;
    /** The name of one of the account's characters. Empty for its first. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FString Character;
};

USTRUCT(BlueprintType)
struct TICKROOMRUNTIME_API FTickroomConnectOptions {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FString Host = TEXT("127.0.0.1");
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    int32 Port = 7777;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FTickroomLogin Login;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FString GameVersion;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    bool bUseTls = false;
    /** The certificates to trust, in place of the system's. A relative path starts at the project's folder. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FString TlsAuthorityFile;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    bool bUseUdp = true;
    /** How far others are shown behind the newest snapshot, at the least. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    float InterpolationTicks = 2.0F;
    /** A thing that moves further than this at once is shown to jump, and not to glide. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    float SnapDistance = 400.0F;
};

USTRUCT(BlueprintType)
struct TICKROOMRUNTIME_API FTickroomJoinOptions {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FString Type;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    ETickroomJoinMode Mode = ETickroomJoinMode::JoinOrCreate;
    /** For the mode By Id. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    FString RoomId;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    bool bIsPrivate = false;
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    TMap<FString, FString> Options;
    /** The ids of other players to hold seats for. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Tickroom")
    TArray<int64> ReserveFor;
};

USTRUCT(BlueprintType)
struct TICKROOMRUNTIME_API FTickroomPlayer {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    int64 Id = 0;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    FString Name;
};

USTRUCT(BlueprintType)
struct TICKROOMRUNTIME_API FTickroomRoom {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    FString Id;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    FString Type;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    TMap<FString, FString> Options;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    int32 Players = 0;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    int32 Capacity = 0;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    bool bIsPrivate = false;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    bool bIsLocked = false;
};

USTRUCT(BlueprintType)
struct TICKROOMRUNTIME_API FTickroomParty {
    GENERATED_BODY()

    /** The leader is first. */
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    TArray<FTickroomPlayer> Members;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    TArray<FTickroomPlayer> InvitedBy;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    FString Queue;
};

USTRUCT(BlueprintType)
struct TICKROOMRUNTIME_API FTickroomChatLine {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    ETickroomChatScope Scope = ETickroomChatScope::Room;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    FTickroomPlayer From;
    /** For a whisper. */
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    FString To;
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    FString Text;
};

/** The one answer to a request. */
USTRUCT(BlueprintType)
struct TICKROOMRUNTIME_API FTickroomAnswer {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    bool bSucceeded = false;
    /** Of a failure. */
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    ETickroomReason Reason = ETickroomReason::Unknown;
    /** Of a failure. */
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    FString Text;
    /** The reply to Call. */
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    TArray<uint8> Bytes;
    /** Those of List Rooms, or the one of Join. */
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    TArray<FTickroomRoom> Rooms;
    /** Those of Manage Characters. */
    UPROPERTY(BlueprintReadOnly, Category = "Tickroom")
    TArray<FTickroomPlayer> Characters;
};

/** The fields of one component, row or event. From the next poll on, they read as 0 or empty. */
USTRUCT(BlueprintType)
struct TICKROOMRUNTIME_API FTickroomRecord {
    GENERATED_BODY()

    std::weak_ptr<const TickroomRecord> Handle;
};
