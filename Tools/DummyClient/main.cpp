#include "Tools/DummyClient/LoadTest.h"

int main(int argc, char** argv) {
    return tickroom::RunLoadTest(argc, argv, tickroom::BuiltInScenarios());
}
