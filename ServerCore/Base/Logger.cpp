#include "ServerCore/Base/Logger.h"

#include "ServerCore/Base/Text.h"

namespace tickroom {

void Logger::Log(LogLevel level, fmt::string_view format, fmt::format_args args) {
    if (level >= threshold_) Write(level, EscapeControls(fmt::vformat(format, args)));
}

}  // namespace tickroom
