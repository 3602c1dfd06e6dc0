#include "base/process.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace throng {
namespace {

std::string contents(std::FILE* file) {
  std::string text(lseek(fileno(file), 0, SEEK_END), '\0');
  text.resize(std::max<ssize_t>(0, pread(fileno(file), text.data(), text.size(), 0)));
  return text;
}

}  // namespace

Process::Process(const std::vector<std::string>& arguments) {
  // A socket, because writing to one need not raise SIGPIPE when the reader has died.
  std::array<int, 2> ends{};
  if (!output_ || !errors_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start " + arguments.front());
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors_.get()), STDERR_FILENO);
  // In a group of its own it does not get the terminal's Ctrl-C, and can finish its file.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> copies = arguments;
  std::vector<char*> pointers;
  pointers.reserve(copies.size() + 1);
  for (std::string& argument : copies) {
    pointers.push_back(argument.data());
  }
  pointers.push_back(nullptr);
  const int error = posix_spawnp(&id_, pointers.front(), &actions, &attributes, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(ends[0]);
  if (error != 0) {
    close(ends[1]);
    throw std::system_error(error, std::generic_category(),
                            "cannot start " + arguments.front() + " (is it installed?)");
  }
  input_ = ends[1];
}

Process::~Process() { wait(); }

bool Process::feed(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      return false;
    }
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

bool Process::wait() {
  if (input_ >= 0) {
    close(input_);
    input_ = -1;
    int status = 0;
    succeeded_ =
        TEMP_FAILURE_RETRY(waitpid(id_, &status, 0)) == id_ && WIFEXITED(status) && WEXITSTATUS(status) == 0;
  }
  return succeeded_;
}

std::string Process::output() const { return contents(output_.get()); }
std::string Process::errors() const { return contents(errors_.get()); }

}  // namespace throng
