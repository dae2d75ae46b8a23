#pragma once

#include <filesystem>
#include <memory>

#include "GameServer/Store/Store.h"

// These throw Error.

namespace tickroom {

// Creates the file or brings its schema up to date. One with a newer schema is refused, untouched.
std::unique_ptr<Store> OpenSqliteStore(const std::filesystem::path& file);

// Copies one moment of a store that may be in use, to a file that must not exist.
void BackUpSqliteStore(const std::filesystem::path& file, const std::filesystem::path& copy);

// Keeps every other holder out until it is destroyed or the process ends. Null if another holds it.
std::shared_ptr<void> TryLockFile(const std::filesystem::path& file);

}  // namespace tickroom
