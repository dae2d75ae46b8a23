# cmake -DFILES=a;b -DOUTPUT=PageFiles.cpp -P EmbedPage.cmake: writes the definition of ConsolePageFiles.
# The files become arrays of characters, since MSVC limits the length of a string literal.
set(arrays "")
set(entries "")
set(index 0)
foreach(file IN LISTS FILES)
    cmake_path(GET file FILENAME name)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," characters "${hex}")
    string(APPEND arrays "constexpr char kFile${index}[] = {\n${characters}0};\n")
    string(APPEND entries "    {\"${name}\", {kFile${index}, sizeof kFile${index} - 1}},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "// Generated from Tools/WebClient/console.
#include \"GameServer/Console/PageFiles.h\"

namespace tickroom::detail {
namespace {
${arrays}
constexpr PageFile kFiles[] = {
${entries}};
}  // namespace

std::span<const PageFile> ConsolePageFiles() {
    return kFiles;
}

}  // namespace tickroom::detail
")
