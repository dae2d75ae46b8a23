#pragma once

#include "CoreMinimal.h"
#include "Modules/ModuleInterface.h"

DECLARE_LOG_CATEGORY_EXTERN(LogTickroom, Log, All);

// Loads the C library. It never unloads it, since a client may live until the last objects are collected.
class FTickroomModule final : public IModuleInterface {
public:
    // If not, any call of the library would crash.
    static bool IsLibraryLoaded();

    void StartupModule() override;

private:
    bool bIsLibraryLoaded = false;
};
