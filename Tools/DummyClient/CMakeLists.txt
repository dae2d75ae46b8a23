tickroom_add_library(Bots
    SOURCES Bot.cpp ClassicBot.cpp ClassicClient.cpp LatencyHistogram.cpp LoadArguments.cpp LoadTest.cpp Report.cpp
            ReportPage.cpp RudeBot.cpp RunnerBot.cpp Scenarios.cpp Swarm.cpp TalkerBot.cpp
    PUBLIC tickroom::Client tickroom::Net
    PRIVATE tickroom::ClassicProtocol tickroom::Http tickroom::Protocol CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(LoadArguments.cpp PROPERTIES COMPILE_DEFINITIONS TICKROOM_VERSION="${PROJECT_VERSION}")

tickroom_add_program(DummyClient SOURCES main.cpp LIBRARIES tickroom::Bots)
