#pragma once

#include <memory>

#include "Tools/Client/ClientTransport.h"

namespace tickroom::detail {

std::unique_ptr<ClientTransport> MakeSocketTransport();

}  // namespace tickroom::detail
