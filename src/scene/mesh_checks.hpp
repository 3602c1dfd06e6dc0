// Assimp takes some files that are cut short for whole ones, or never returns from them. This check comes
// first.
#pragma once

#include <string>

namespace throng {

/// What Assimp is to read. Throws InputError for a file that is empty, incomplete or not what its name says.
std::string checked_mesh(std::string_view bytes, const std::string& file);

}  // namespace throng
