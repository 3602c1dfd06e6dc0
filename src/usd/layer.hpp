// A USD layer that is being written. USD's own library does that, in a Python process beside the run.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "base/files.hpp"
#include "base/json.hpp"
#include "base/process.hpp"
#include "import/picture.hpp"

namespace throng::usd {

/// Failures throw std::runtime_error. The file is replaced only by `commit`.
class Layer {
 public:
  /// Throws InputError for a name that is no USD file's.
  explicit Layer(fs::path file);
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  ~Layer();

  static bool is_one(const fs::path& file);

  void describe(const Json& metadata) { send({{"layer", metadata}}); }
  void define(const std::string& prim, const char* type) { send({{"prim", prim}, {"type", type}}); }
  void relate(const std::string& prim, const char* name, const std::vector<std::string>& targets) {
    send({{"prim", prim}, {"relationship", name}, {"targets", targets}});
  }
  /// `details` may hold a `value`, a `time`, a `source` to connect to, an `interpolation`, and `uniform`.
  void set(const std::string& prim, const std::string& name, const char* type, Json details,
           std::string_view bytes = {});
  template <class Item>
  void set_array(const std::string& prim, const std::string& name, const char* type,
                 const std::vector<Item>& items, Json details = Json::object()) {
    details["bytes"] = items.size() * sizeof(Item);
    set(prim, name, type, std::move(details),
        {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
  }
  /// Returns the path under which the picture will lie beside the layer.
  std::string add_texture(const Picture& picture);

  void commit();

 private:
  void send(const Json& command, std::string_view bytes = {});
  [[noreturn]] void fail();

  fs::path file_;
  fs::path draft_;
  std::optional<Process> writer_;
  std::map<std::string, std::string> textures_;  ///< the files' bytes, by their paths
};

}  // namespace throng::usd
