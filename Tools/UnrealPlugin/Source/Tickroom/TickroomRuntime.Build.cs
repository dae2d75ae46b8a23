using UnrealBuildTool;

// For a module named Tickroom, Unreal would define TICKROOM_API, which belongs to tickroom.h.
public class TickroomRuntime : ModuleRules
{
    public TickroomRuntime(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        CppStandard = CppStandardVersion.Cpp20;
        PublicDependencyModuleNames.AddRange(
            new[] { "Core", "CoreUObject", "Engine", "EnhancedInput", "TickroomLibrary" });
        PrivateDependencyModuleNames.Add("Projects");
    }
}
