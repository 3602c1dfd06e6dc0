// The signals that would otherwise end the program with its files half written.
#pragma once

namespace throng {

/// A file-size limit then fails the write that meets it, as a full disk does.
void survive_file_size_limit();

/// From now on Ctrl-C, SIGTERM, SIGHUP and a CPU-time limit only set a flag, and a pipe with no reader fails
/// the write. A second Ctrl-C or SIGTERM ends the program at once.
void catch_interrupts();

[[nodiscard]] bool is_interrupted();

}  // namespace throng
