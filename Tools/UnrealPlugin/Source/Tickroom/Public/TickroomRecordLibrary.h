#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "TickroomTypes.h"
// Unreal wants this one last.
#include "TickroomRecordLibrary.generated.h"

/** Reads the fields of a record. One that is missing reads as 0 or empty. */
UCLASS()
class TICKROOMRUNTIME_API UTickroomRecordLibrary : public UBlueprintFunctionLibrary {
    GENERATED_BODY()

public:
    /** False if the thing has no such component, or if the record is of an earlier poll. */
    UFUNCTION(BlueprintPure, Category = "Tickroom|Record")
    static bool IsValidRecord(const FTickroomRecord& Record);

    UFUNCTION(BlueprintPure, Category = "Tickroom|Record")
    static double ReadNumber(const FTickroomRecord& Record, const FString& Field);
    /** Exact for a 64-bit number. */
    UFUNCTION(BlueprintPure, Category = "Tickroom|Record")
    static int64 ReadInteger(const FTickroomRecord& Record, const FString& Field);
    /** For a field that names a thing. */
    UFUNCTION(BlueprintPure, Category = "Tickroom|Record")
    static int32 ReadThing(const FTickroomRecord& Record, const FString& Field);
    UFUNCTION(BlueprintPure, Category = "Tickroom|Record")
    static FString ReadText(const FTickroomRecord& Record, const FString& Field);

    /** A row's index in a list, or its key in a map by numbers. */
    UFUNCTION(BlueprintPure, Category = "Tickroom|Record")
    static int64 ReadKey(const FTickroomRecord& Row);
    /** A row's key in a map by texts. */
    UFUNCTION(BlueprintPure, Category = "Tickroom|Record")
    static FString ReadTextKey(const FTickroomRecord& Row);
};
