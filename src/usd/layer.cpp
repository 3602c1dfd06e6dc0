#include "usd/layer.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/helper_python.hpp"
#include "base/problems.hpp"
#include "base/resources.hpp"
#include "output/png.hpp"

namespace throng::usd {
namespace {

/// The current folder is left out of the path, since its files must not pass for modules.
std::vector<std::string> python_running(std::string_view script, const std::string& argument = "") {
  return {helper_python(), "-c", "import sys; del sys.path[0]; exec(sys.argv.pop(1))", std::string(script),
          argument};
}

}  // namespace

bool Layer::is_one(const fs::path& file) {
  return std::ranges::count(std::array{".usdc", ".usd", ".usda"}, file.extension()) > 0;
}

Layer::Layer(fs::path file) : file_(std::move(file)) {
  if (!is_one(file_)) {
    throw InputError(file_.string(), "", "a stage's name must end in .usdc, .usd or .usda");
  }
  static_cast<void>(AtomicFile(file_));
  if (!Process(python_running("import numpy, pxr.Sdf")).wait()) {
    throw std::runtime_error(
        "Writing USD needs the Python packages usd-core and numpy. Install them with:\n  " +
        command_to_install("usd-core numpy"));
  }
  draft_ = fs::absolute(file_).replace_filename(
      fmt::format(".throng-{}-{:x}{}", getpid(), hash_of(file_.string()), file_.extension().string()));
  writer_.emplace(python_running(resources().at("python/exporter/usd_layer.py"), draft_.string()));
}

Layer::~Layer() {
  writer_.reset();
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void Layer::set(const std::string& prim, const std::string& name, const char* type, Json details,
                std::string_view bytes) {
  details.update({{"prim", prim}, {"attribute", name}, {"type", type}});
  send(details, bytes);
}

std::string Layer::add_texture(const Picture& picture) {
  // Named by their contents, so that an older stage keeps its own.
  std::string path = fmt::format("./{}-textures/{:016x}{}", file_.stem().string(), hash_of(picture.bytes),
                                 picture.extension.empty() ? ".png" : picture.extension);
  Pixels pixels;
  for (size_t index = 0; index < picture.pixels.size() && picture.extension.empty(); ++index) {
    for (const uint32_t shift : {0, 8, 16}) {
      pixels.push_back(static_cast<uint8_t>(picture.pixels[index] >> shift));
    }
  }
  textures_[path] = picture.extension.empty() ? encode_png(pixels, picture.size) : picture.bytes;
  return path;
}

void Layer::send(const Json& command, std::string_view bytes) {
  if (!writer_->feed(command.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n") ||
      !writer_->feed(bytes)) {
    fail();
  }
}

void Layer::fail() {
  writer_->wait();
  std::string errors = writer_->errors();
  errors.erase(errors.find_last_not_of(" \t\n") + 1);
  throw std::runtime_error(
      fmt::format("{}: cannot be written: {}", file_.string(),
                  errors.empty() ? "the writer ended without a word" : errors.substr(errors.rfind('\n') + 1)));
}

void Layer::commit() {
  if (!writer_->wait()) {
    fail();
  }
  for (const auto& [path, bytes] : textures_) {
    fs::create_directories((draft_.parent_path() / path).parent_path());
    write_file(draft_.parent_path() / path, bytes);
  }
  fs::rename(draft_, file_);
}

}  // namespace throng::usd
