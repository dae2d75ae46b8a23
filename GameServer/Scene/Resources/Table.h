#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "GameServer/Scene/Resources/Properties.h"

namespace tickroom {

// The rows of a JSON file that designers edit, such as items or monsters. Each row has a key.
class Table {
public:
    using RowsByKey = std::map<std::string, Properties, std::less<>>;

    Table(std::string name, RowsByKey rows) : name_(std::move(name)), rows_(std::move(rows)) {}

    // If no row has the key, Find returns null and Row throws Error.
    const Properties* Find(std::string_view key) const;
    const Properties& Row(std::string_view key) const;

    const RowsByKey& Rows() const { return rows_; }

private:
    std::string name_;
    RowsByKey rows_;
};

}  // namespace tickroom
