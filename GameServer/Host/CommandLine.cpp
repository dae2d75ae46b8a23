#include "GameServer/Host/CommandLine.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "GameServer/Console/ReplayProtocol.h"
#include "GameServer/Host/ConfigFile.h"
#include "GameServer/Host/Settings.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {
namespace {

CLI::App& AddCheckMap(CLI::App& app, MapCheckRequest& request) {
    using Engine = LevelAxes::Engine;
    CLI::App& command =
        *app.add_subcommand("check-map",
                            "Load a map or a level, print its walls and warnings, and exit with 0 if it loads")
             ->fallthrough();
    command.add_option("FILE", request.path, "A Tiled map, or an OBJ or glTF level")->required();
    command.add_option("--svg", request.svgPath, "Draw what the server will collide with")->type_name("OUT");
    const auto addRule = [&](const char* flag, std::vector<std::string>& names, const char* help) {
        command.add_option(flag, names, help)->type_name("NAME")->allow_extra_args(false)->take_all();
    };
    addRule("--walls", request.rules.walls, "A layer or class that blocks, beside those that the game names");
    addRule("--zones", request.rules.zones, "One that is a trigger");
    addRule("--markers", request.rules.markers, "One that gets no collider");
    const std::map<std::string, Engine> engines{
        {"unreal", Engine::Unreal}, {"unity", Engine::Unity}, {"godot", Engine::Godot}, {"z-up", Engine::ZUp}};
    const auto setEngine = [&request, engines](const std::string& name) { request.axes.engine = engines.at(name); };
    command.add_option_function<std::string>("--axes", setEngine, "What exported a level [godot]")
        ->check(CLI::IsMember(engines));
    return command;
}

CLI::App& AddReplay(CLI::App& app, detail::ReplayCommand& request) {
    CLI::App& command =
        *app.add_subcommand("replay", "Run a recorded room, and exit with 0 if every hash matches")->fallthrough();
    command.add_option("FILE", request.path, "A file from replays/ in the data directory")->required();
    command.add_option("--until", request.untilTick, "Stop after this tick")
        ->type_name("TICK")
        ->check(CLI::NonNegativeNumber);
    command.add_flag("--dump", request.dumps, "Print every object's values as JSON, as they are where it stops");
    // A group without a name is left out of the help.
    command.add_flag(detail::kForConsoleFlag, request.isForConsole)->group("");
    return command;
}

}  // namespace

CommandLine ParseCommandLine(const std::vector<std::string>& arguments, std::span<const GameSetting> game) {
    CommandLine result;
    const std::vector<Setting> settings = SettingsOf(result.config, game);

    CLI::App app("Tickroom's game server. A flag overrides the config file's key of the same name.", "GameServer");
    app.get_formatter()->column_width(44);
    // A path may begin with a slash.
    app.allow_windows_style_options(false);
    app.option_defaults()->take_last();
    const CLI::Option* version = app.add_flag("--version")->description("Print the version and exit");
    const CLI::Option* printConfig =
        app.add_flag("--print-config")->description("Print the settings in force as TOML and exit");
    app.add_flag(kServiceFlag, result.isService, "Run as a Windows service")->disable_flag_override();
    std::string configPath;
    const CLI::Option* config = app.add_option("--config", configPath, "TOML file of settings")->type_name("FILE");
    for (const Setting& setting : settings) {
        const std::string group = setting.key.starts_with(kGameTable) ? "The game's own" : version->get_group();
        if (setting.kind == Setting::Kind::Switch) {
            app.add_flag(fmt::format("{}{{true}},--no{}{{false}}", setting.Flag(), setting.Flag().substr(1)))
                ->description(fmt::format("{} [{}]", setting.help, setting.get()))
                ->group(group);
            continue;
        }
        app.add_option(setting.Flag())
            ->description(std::string(setting.help))
            ->type_name(setting.IsText() ? "TEXT" : "N")
            ->default_str(setting.isSecret ? "" : setting.get())
            ->group(group);
    }
    detail::ReplayCommand replayCommand;
    const CLI::App& replay = AddReplay(app, replayCommand);
    std::string backupPath;
    CLI::App& backup = *app.add_subcommand("backup", "Copy the store, also while a server uses it")->fallthrough();
    backup.add_option("FILE", backupPath, "By default, a new file under backups/ in the data directory");
    std::string copiedPath;
    CLI::App& copy =
        *app.add_subcommand("copy-store", "Copy a SQLite store into the empty PostgreSQL database of --database")
             ->fallthrough();
    copy.add_option("FILE", copiedPath, "A backup; by default, the store in the data directory");
    std::string checkedPath;
    CLI::App& check =
        *app.add_subcommand("check-store", "Exit with 0 if this build can read all that is stored; it changes nothing")
             ->fallthrough();
    check.add_option("FILE", checkedPath, "A backup; by default, the store that the server would use");
    MapCheckRequest mapCheck;
    const CLI::App& checkMap = AddCheckMap(app, mapCheck);
    const CLI::App& printSchema =
        *app.add_subcommand("print-schema",
                            "Print what clients see as JSON, from which the generator makes typed state")
             ->fallthrough();
    app.require_subcommand(0, 1);

    try {
        app.parse(std::vector(arguments.rbegin(), arguments.rend()));  // CLI11 takes them last first
    } catch (const CLI::CallForHelp&) {
        return {.answer = app.help()};
    } catch (const CLI::ParseError& error) {
        throw Error(fmt::format("{}; see --help", error.what()));
    }
    if (*version) return {.answer = "GameServer (Tickroom) " TICKROOM_VERSION "\n"};

    if (replay) result.replay = replayCommand;
    if (backup) result.backupPath = backupPath;
    if (copy) result.copiedPath = copiedPath;
    if (check) result.checkedPath = checkedPath;
    if (checkMap) result.mapCheck = mapCheck;
    if (printSchema) result.printsSchema = true;
    if (*config) ReadConfigFile(configPath, result.config, game);
    for (const Setting& setting : settings) {
        for (const std::string& text : app.get_option(setting.Flag())->results()) {
            if (setting.set(text)) continue;
            throw Error(fmt::format("{} must be {}, not {}", setting.Flag(), setting.expected,
                                    setting.isSecret ? "that" : fmt::format("'{}'", text)));
        }
    }
    if (*printConfig) result.answer = FormatConfig(result.config, game);
    return result;
}

}  // namespace tickroom
