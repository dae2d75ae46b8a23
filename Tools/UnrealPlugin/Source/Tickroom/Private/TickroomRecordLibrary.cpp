#include "TickroomRecordLibrary.h"

#include "TickroomConvert.h"

bool UTickroomRecordLibrary::IsValidRecord(const FTickroomRecord& Record) {
    return TickroomConvert::ToCore(Record).IsValid();
}

double UTickroomRecordLibrary::ReadNumber(const FTickroomRecord& Record, const FString& Field) {
    return TickroomConvert::ToCore(Record).Number(TickroomConvert::ToCore(Field));
}

int64 UTickroomRecordLibrary::ReadInteger(const FTickroomRecord& Record, const FString& Field) {
    return TickroomConvert::ToCore(Record).Integer(TickroomConvert::ToCore(Field));
}

int32 UTickroomRecordLibrary::ReadThing(const FTickroomRecord& Record, const FString& Field) {
    return static_cast<int32>(ReadInteger(Record, Field));
}

FString UTickroomRecordLibrary::ReadText(const FTickroomRecord& Record, const FString& Field) {
    return TickroomConvert::ToUnreal(TickroomConvert::ToCore(Record).Text(TickroomConvert::ToCore(Field)).c_str());
}

int64 UTickroomRecordLibrary::ReadKey(const FTickroomRecord& Row) {
    return TickroomConvert::ToCore(Row).Key();
}

FString UTickroomRecordLibrary::ReadTextKey(const FTickroomRecord& Row) {
    return TickroomConvert::ToUnreal(TickroomConvert::ToCore(Row).TextKey().c_str());
}
