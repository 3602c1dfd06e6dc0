// The `throng` command, which the program and the Python package both start.
#pragma once

namespace throng {

/// Returns the exit status.
int run_command_line(int count, char** arguments);

}  // namespace throng
