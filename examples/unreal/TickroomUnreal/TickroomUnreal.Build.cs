using System;
using System.IO;
using UnrealBuildTool;

public class TickroomUnreal : ModuleRules
{
    public TickroomUnreal(ReadOnlyTargetRules Target) : base(Target)
    {
        PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
        CppStandard = CppStandardVersion.Cpp20;
        PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine", "EnhancedInput" });

        string Root = Environment.GetEnvironmentVariable("TICKROOM_ROOT")
            ?? throw new BuildException("Set TICKROOM_ROOT to the Tickroom checkout");
        string Build = Path.Combine(Root, "build-msvc");
        PublicSystemIncludePaths.Add(Root);
        foreach (string Name in new[] { "Client", "EngineProtocol", "Protocol", "Physics", "Net", "Io", "Job", "Base" })
        {
            string[] Found = Directory.GetFiles(Build, $"Tickroom{Name}.lib", SearchOption.AllDirectories);
            PublicAdditionalLibraries.Add(Array.Find(Found, File => File.Contains("Release"))
                ?? throw new BuildException($"Build Tickroom{Name} in Release first"));
        }

        // Protobuf, with what it and Tickroom need. Its headers matter only for packets of your own.
        string Packages = Path.Combine(Build, "vcpkg_installed", "x64-windows-static-md");
        PublicSystemIncludePaths.Add(Path.Combine(Packages, "include"));
        PublicDefinitions.Add("GOOGLE_PROTOBUF_NO_RTTI=1");
        foreach (string Pattern in new[] { "libprotobuf.lib", "absl*.lib", "utf8_*.lib", "fmt.lib", "spdlog.lib", "libssl.lib", "libcrypto.lib" })
        {
            PublicAdditionalLibraries.AddRange(Directory.GetFiles(Path.Combine(Packages, "lib"), Pattern));
        }
        PublicSystemLibraries.AddRange(new[] { "ws2_32.lib", "mswsock.lib", "shell32.lib", "crypt32.lib" });
    }
}
