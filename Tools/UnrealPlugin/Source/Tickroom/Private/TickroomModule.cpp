#include "TickroomModule.h"

#include "HAL/PlatformProcess.h"
#include "Interfaces/IPluginManager.h"
#include "Misc/Paths.h"
#include "Modules/ModuleManager.h"

DEFINE_LOG_CATEGORY(LogTickroom);

IMPLEMENT_MODULE(FTickroomModule, TickroomRuntime)

bool FTickroomModule::IsLibraryLoaded() {
    return FModuleManager::GetModuleChecked<FTickroomModule>(TEXT("TickroomRuntime")).bIsLibraryLoaded;
}

void FTickroomModule::StartupModule() {
#if PLATFORM_WINDOWS
    const FString Folder = IPluginManager::Get().FindPlugin(TEXT("Tickroom"))->GetBaseDir();
    const FString Library = FPaths::ConvertRelativePathToFull(
        FPaths::Combine(Folder, TEXT("Source/ThirdParty/TickroomLibrary/Win64/tickroom.dll")));
    bIsLibraryLoaded = FPlatformProcess::GetDllHandle(*Library) != nullptr;
    if (!bIsLibraryLoaded) {
        UE_LOG(LogTickroom, Error, TEXT("Cannot load %s, so there is no Tickroom subsystem"), *Library);
    }
#else
    // The system's loader has brought it in with this module.
    bIsLibraryLoaded = true;
#endif
}
