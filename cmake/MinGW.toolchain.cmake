# Cross-compiles for 64-bit Windows with Debian's MinGW, against the libraries that scripts/windows has built.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

# The "win32" flavour of this compiler has no std::thread or std::mutex.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# Without MinGW's runtime DLLs to find, a program starts on any Windows and under a plain `wine`.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)

# Unoptimised templates overflow the 32,767 sections of an ordinary COFF object.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)

set(CMAKE_CROSSCOMPILING_EMULATOR wine)

if("$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(CMAKE_FIND_ROOT_PATH $ENV{HOME}/.cache/tickroom/windows)
else()
    set(CMAKE_FIND_ROOT_PATH $ENV{XDG_CACHE_HOME}/tickroom/windows)
endif()
list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)

# protoc and Python run during the build, so programs are the host's; nothing else may be.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
