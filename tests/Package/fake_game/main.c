// Runs server.py, and tells it which version was compiled in.

#include <stdlib.h>
#include <unistd.h>

int main(int argc, char** argv) {
    char* arguments[32] = {PYTHON, "-uS", "server.py", "version-1"};
    for (int index = 1; index < argc && index < 28; ++index) arguments[index + 3] = argv[index];
    execv(PYTHON, arguments);
    return EXIT_FAILURE;
}
