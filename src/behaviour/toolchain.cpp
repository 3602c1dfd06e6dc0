#include "behaviour/toolchain.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>
#include <set>
#include <sstream>
#include <utility>

#include "base/json.hpp"
#include "base/problems.hpp"
#include "base/process.hpp"
#include "base/resources.hpp"
#include "behaviour/nvrtc.hpp"

namespace throng {
namespace {

constexpr size_t kLargestSource = size_t{1} << 20U;
constexpr std::string_view kShipped = "configs/behaviours/";

/// The first name that fills the pattern's group on a line that is no comment, or an empty string.
std::string declared_name(const std::string& text, const char* pattern) {
  constexpr size_t kLongestLine = 1000;  // std::regex recurses for each character
  const std::regex declaration(pattern);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line.resize(std::min({line.size(), line.find("//"), kLongestLine}));
    if (std::smatch match; std::regex_search(line, match, declaration)) {
      return match[1];
    }
  }
  return "";
}

/// The file's text, with its own name and lines for the compilers' messages.
std::string marked(const BehaviourSource& source) {
  return fmt::format("#line 1 {}\n{}\n#line 1 \"Throng\"\n", plain_json(source.file), source.text);
}

/// The cache of this release's headers, and of what was compiled with them.
fs::path cache_folder() {
  uint64_t hash = 0;
  for (const auto& [name, text] : behaviour_headers()) {
    hash = hash * 31 + hash_of(text);
  }
  const char* named = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if ((named == nullptr || *named != '/') && (home == nullptr || *home != '/')) {
    throw std::runtime_error("compiled behaviours need a folder for their cache: set HOME or XDG_CACHE_HOME");
  }
  const fs::path root = named != nullptr && *named == '/' ? fs::path(named) : fs::path(home) / ".cache";
  return root / "throng/behaviours" / fmt::format("{:016x}", hash);
}

/// Writes the headers into the cache where they are missing, and returns their folder.
fs::path unpacked_headers() {
  const fs::path folder = cache_folder() / "include";
  const auto unpack = [&](const fs::path& name, std::string_view text) {
    if (!fs::exists(folder / name)) {
      fs::create_directories((folder / name).parent_path());
      write_file(folder / name, text);
    }
  };
  for (const auto& [name, text] : behaviour_headers()) {
    unpack(name, text);
  }
  for (const char* name :
       {"algorithm", "array", "atomic", "bit", "cassert", "cfloat", "climits", "cmath", "cstddef", "cstdint",
        "cstdlib", "cstring", "iterator", "limits", "numbers", "type_traits", "utility"}) {
    unpack(fs::path("nvrtc") / name, "#include \"kernels/behaviour/nvrtc_std.hpp\"\n");
  }
  return folder;
}

/// Names the user's line for each of the first errors. One that shows up in Throng's headers gets the line of
/// the user's that the compiler mentions last before it, or else first after it.
[[noreturn]] void refuse_code(const BehaviourSource& source, const std::string& log, const char* remark) {
  constexpr size_t kMostErrors = 5;
  constexpr size_t kLongestCause = 400;
  const std::string mention = source.file;
  std::vector<Problem> problems;
  std::string place;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line) && problems.size() < kMostErrors;) {
    const size_t at = line.starts_with(mention) ? mention.size() + 1 : line.size();
    if (at < line.size() && std::isdigit(static_cast<unsigned char>(line[at])) != 0) {
      place = fmt::format("line {}", std::stoul(line.substr(at)));
      if (!problems.empty() && problems.back().place.empty()) {
        problems.back().place = place;
      }
    }
    if (const size_t error = line.find("error: "); error != std::string::npos && !line.starts_with(' ')) {
      problems.push_back({std::exchange(place, ""), line.substr(error + 7, kLongestCause) + remark});
    } else if (const size_t missing = line.find("undefined reference"); missing != std::string::npos) {
      problems.push_back({"", line.substr(missing, kLongestCause)});
    }
  }
  // A law is compiled for 2D and for 3D, and so has most of its errors twice.
  std::set<std::string> seen;
  std::erase_if(problems,
                [&](const Problem& one) { return !one.place.empty() && !seen.insert(one.place).second; });
  if (problems.empty()) {
    problems.push_back({"", "could not be compiled: " + log.substr(0, kMostErrors * kLongestCause)});
  }
  throw InputError(source.file, problems);
}

/// `CXX` may hold a launcher or options too, as for make.
std::vector<std::string> compiler_command() {
  const char* named = std::getenv("CXX");
  std::istringstream words(named != nullptr && *named != '\0' ? named : "c++");
  std::vector<std::string> command(std::istream_iterator<std::string>(words), {});
  // The options that decide the rounding are those of Throng's own build.
  command.insert(command.end(),
                 {"-std=c++20", "-O3", "-DNDEBUG", "-ffp-contract=off", "-fno-math-errno", "-fPIC", "-shared",
                  "-fvisibility=hidden", "-Werror=return-type", "-Wl,-z,defs"});
  return command;
}

}  // namespace

BehaviourSource BehaviourSource::read(const std::string& file_or_name) {
  const auto shipped = resources().find(fmt::format("{}{}.hpp", kShipped, file_or_name));
  BehaviourSource source{file_or_name, "", "", ""};
  if (shipped != resources().end() && !fs::is_regular_file(file_or_name)) {
    source.text = shipped->second;
  } else {
    source.text = without_byte_order_mark(read_file(file_or_name, kLargestSource));
  }
  if (source.text.find('\0') != std::string::npos) {
    throw InputError(file_or_name, "", "is not UTF-8 text: a behaviour is a C++ header, saved as UTF-8");
  }
  source.system = declared_name(source.text, R"(SystemParts\s*<\s*(\w+)\s*>)");
  if (source.system.empty()) {
    throw InputError(file_or_name, "",
                     "defines no behaviour: expected `struct MySystem : SystemParts<MySystem>`");
  }
  source.passes = declared_name(source.text, R"(using\s+(\w*Passes|\w+(?=\s*=\s*PassList))\b)");
  source.passes = source.passes.empty() ? "PassList<>" : source.passes;
  return source;
}

BehaviourCode compile_for_cpu(const BehaviourSource& source) {
  std::vector<std::string> command = compiler_command();
  const fs::path library =
      cache_folder() / fmt::format("{:016x}.so", hash_of(fmt::format("{}\n{}", command, source.text)));
  if (!fs::exists(library)) {
    const fs::path headers = unpacked_headers();
    const AtomicFile draft(library);
    // In the cache, so that no header of the current folder is taken for one of Throng's.
    const AtomicFile unit(fs::path(library).replace_extension(".cpp"));
    write_file(unit.draft(), fmt::format(R"(#include "kernels/backend/cpu/key_filter.cpp"
#include "kernels/behaviour/describe.hpp"
{}
namespace throng {{
extern "C" [[gnu::visibility("default")]] void throng_describe(BehaviourCode& code) {{
  code = describe_behaviour<{}>({}());
}}
}})",
                                         marked(source), source.system, source.passes));
    command.insert(command.begin(), {"env", "LC_ALL=C"});  // so that its messages can be read
    command.insert(command.end(), {"-I", headers, "-o", draft.draft(), "-x", "c++", unit.draft()});
    Process compiler(command);
    if (!compiler.wait()) {
      if (compiler.errors().starts_with("env: ")) {
        throw std::runtime_error(
            fmt::format("{}: a behaviour needs a C++ compiler, and \"{}\" cannot be started: install g++, or "
                        "name another in CXX",
                        source.file, command[2]));
      }
      refuse_code(source, compiler.errors(), "");
    }
    fs::rename(draft.draft(), library);
  }
  void* const loaded = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry = loaded != nullptr ? dlsym(loaded, "throng_describe") : nullptr;
  if (entry == nullptr) {
    throw std::runtime_error(
        fmt::format("{}: its compiled copy cannot be loaded, and may be deleted: {}", source.file, dlerror()));
  }
  BehaviourCode code;
  reinterpret_cast<void (*)(BehaviourCode&)>(entry)(code);
  return code;
}

std::string compile_for_gpu(const BehaviourSource& source, const BehaviourCode& code, int architecture) {
  const fs::path image =
      cache_folder() / fmt::format("{:016x}.sm_{}.cubin", hash_of(source.text), architecture);
  if (fs::exists(image)) {
    return read_file(image);
  }
  const std::string headers = unpacked_headers();
  const std::string text =
      fmt::format(R"(#include "kernels/behaviour/jobs.hpp"
{0}
namespace throng {{
static_assert(sizeof(OwnSim<{1}>) == {3} && sizeof(OwnRow<{1}>) == {4}, "its structs differ from the CPU's");
THRONG_OWN_KERNELS(own, {1}, {2})
}})",
                  marked(source), source.system, source.passes, code.sim_size, code.row_size);
  // CUDA_VERSION keeps GLM from including the Toolkit's headers.
  const NvrtcResult result =
      run_nvrtc(text, headers + "/unit.cu",
                {fmt::format("--gpu-architecture=sm_{}", architecture), "--std=c++20", "--use_fast_math",
                 "--fmad=false", "--device-as-default-execution-space", "--disable-warnings", "-DNDEBUG",
                 "-DCUDA_VERSION=12040", "-I" + headers, "-I" + headers + "/nvrtc"});
  if (result.image.empty()) {
    refuse_code(source, result.log, " (for the GPU)");
  }
  write_file(image, result.image);
  return result.image;
}

}  // namespace throng
