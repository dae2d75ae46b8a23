tickroom_add_library(Bots
    SOURCES Bot.cpp ClassicBot.cpp ClassicClient.cpp LatencyHistogram.cpp Report.cpp RunnerBot.cpp Scenarios.cpp
            Swarm.cpp
    PUBLIC tickroom::Client tickroom::Net
    PRIVATE tickroom::ClassicProtocol nlohmann_json::nlohmann_json)

tickroom_add_program(DummyClient SOURCES main.cpp LIBRARIES tickroom::Bots tickroom::Protocol CLI11::CLI11)
target_compile_definitions(DummyClient PRIVATE TICKROOM_VERSION="${PROJECT_VERSION}")
