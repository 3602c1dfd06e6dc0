#include "import/ogr.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "base/json.hpp"
#include "base/process.hpp"
#include "import/text_lines.hpp"

namespace throng {
namespace {

/// GDAL's readers seek, so they cannot take a pipe.
class TemporaryInput {
 public:
  TemporaryInput(const std::string& text, const std::string& extension)
      : path_((fs::absolute(fs::temp_directory_path()) / "throng-XXXXXX").string() + extension) {
    const int descriptor = mkstemps(path_.data(), static_cast<int>(extension.size()));
    if (descriptor < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
    }
    const bool whole = write(descriptor, text.data(), text.size()) == std::ssize(text);
    close(descriptor);
    if (!whole) {
      unlink(path_.c_str());
      throw std::runtime_error("there is no room for " + path_);
    }
  }
  TemporaryInput(const TemporaryInput&) = delete;
  TemporaryInput& operator=(const TemporaryInput&) = delete;
  ~TemporaryInput() { unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Each once. Those that point into the temporary file would mean nothing to the user.
std::vector<std::string> ogr_warnings(const std::string& errors, const std::string& temporary) {
  constexpr size_t kMostWarnings = 10;
  std::set<std::string_view> distinct;
  for (const std::string_view line : split_lines(errors)) {
    if (!line.empty() && line.find(temporary) == std::string::npos) {
      distinct.insert(line);
    }
  }
  std::vector<std::string> warnings;
  for (const std::string_view line : distinct) {
    if (warnings.size() == kMostWarnings) {
      warnings.push_back(fmt::format("GDAL has {} more warnings", distinct.size() - kMostWarnings));
      break;
    }
    warnings.push_back(fmt::format("GDAL says: {}", line.substr(0, 200)));
  }
  return warnings;
}

}  // namespace

OgrResult read_with_ogr(const std::string& text, const std::string& extension,
                        const std::vector<std::string>& options) {
  const TemporaryInput input(text, extension);
  std::vector<std::string> command = {"ogr2ogr", "-f",    "GeoJSON",       "-dim",        "XY",
                                      "-select", "Layer", "-skipfailures", "/vsistdout/", input.path()};
  command.insert(command.end(), options.begin(), options.end());
  Process converter(command);
  const bool succeeded = converter.wait();
  const Json output = Json::parse(converter.output(), nullptr, false);
  if (!succeeded || !output.contains("features")) {
    throw std::invalid_argument("ogr2ogr could not read it: " + converter.errors().substr(0, 300));
  }
  OgrResult result{{}, ogr_warnings(converter.errors(), input.path())};
  for (const Json& feature : output["features"]) {
    try {
      Figures figures = read_geojson_geometry(feature.at("geometry").dump());
      if (!figures.empty()) {
        result.figures[std::stoul(feature.at("properties").at("Layer").get<std::string>())].append(
            std::move(figures));
      }
    } catch (const std::invalid_argument&) {
      continue;  // the caller finds it missing, and knows its name
    }
  }
  return result;
}

}  // namespace throng
