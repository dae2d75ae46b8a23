#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tickroom {

// Whether the text is valid UTF-8. Overlong forms, surrogates and values past U+10FFFF are not, and Protobuf parsers
// refuse them.
bool IsUtf8(std::string_view text);

// The number of code points in text that is valid UTF-8.
std::size_t CountCharacters(std::string_view text);

// One printable line of valid UTF-8: control characters, line separators, direction overrides and bytes that are not
// UTF-8 become \n, \t, \r, \uNNNN or \xNN.
std::string EscapeControls(std::string_view text);

// Valid UTF-8 of at most maxBytes, for a packet. Text that was not valid is escaped first.
std::string FitUtf8(std::string_view text, std::size_t maxBytes);

}  // namespace tickroom
