// The editor of shares by name: a crowd's mix and groups, and the exits that it knows or came in by.
#pragma once

#include "scenario/settings.hpp"

namespace throng::ui {

/// A row for each share, and a list that adds one. Where they must add up to 1, the others give way.
std::optional<Json> edit_shares(const Settings& settings, std::string_view key, const Json& shares,
                                float width);

}  // namespace throng::ui
