tickroom_add_library(Bots
    SOURCES Bot.cpp BotCarrier.cpp ClassicBot.cpp ClassicClient.cpp GreedyBot.cpp LatencyHistogram.cpp LoadArguments.cpp
            LoadTest.cpp PlayerBot.cpp Report.cpp ReportPage.cpp RudeBot.cpp RunnerBot.cpp Scenarios.cpp Swarm.cpp
            SwarmThreads.cpp TalkerBot.cpp Tally.cpp
    PUBLIC tickroom::Client tickroom::Net
    PRIVATE tickroom::ClassicProtocol tickroom::Http tickroom::Protocol
            ${TICKROOM_CLI11} $<BUILD_INTERFACE:tickroom_dependency::Json>)
set_source_files_properties(LoadArguments.cpp PROPERTIES COMPILE_DEFINITIONS TICKROOM_VERSION="${PROJECT_VERSION}")

if(PROJECT_IS_TOP_LEVEL)
    tickroom_add_program(DummyClient SOURCES main.cpp LIBRARIES tickroom::Bots)
endif()
