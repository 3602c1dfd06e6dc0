// Another program, started with an argument list and never through a shell.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace throng {

class Process {
 public:
  /// Throws std::system_error if the program cannot be started.
  explicit Process(const std::vector<std::string>& arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Writes to its standard input. Returns false once it no longer reads.
  [[nodiscard]] bool feed(std::string_view bytes) const;

  /// Ends its input and waits. Returns whether it succeeded.
  bool wait();

  [[nodiscard]] std::string output() const;
  [[nodiscard]] std::string errors() const;

 private:
  /// Closes a temporary file. A failure is ignored, since the file is thrown away.
  struct Closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };
  using File = std::unique_ptr<std::FILE, Closer>;

  File output_{std::tmpfile()};
  File errors_{std::tmpfile()};
  int input_ = -1;
  int id_ = 0;
  bool succeeded_ = false;
};

}  // namespace throng
