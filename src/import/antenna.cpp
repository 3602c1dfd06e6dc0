// The formats are those of SPLAT!'s manual and of MSI Planet. docs/beacons.md says how a table follows from
// them.
#include "import/antenna.hpp"

#include <fmt/format.h>

#include <glm/trigonometric.hpp>
#include <numbers>
#include <span>

#include "base/problems.hpp"
#include "import/text_lines.hpp"
#include "kernels/systems/beacons/beacons.hpp"

namespace throng {
namespace {

/// Samples by angle. Those at one angle are averaged.
class Cut {
 public:
  void add(double angle, double field) { samples_[angle] += glm::dvec2(field, 1); }
  [[nodiscard]] bool empty() const { return samples_.empty(); }

  /// Linear between samples, and zero beyond them.
  [[nodiscard]] double at(double angle) const {
    const auto above = samples_.lower_bound(angle);
    if (above == samples_.end() || (above == samples_.begin() && above->first > angle)) {
      return 0;
    }
    const auto below = above->first > angle ? std::prev(above) : above;
    const double share = above == below ? 0 : (angle - below->first) / (above->first - below->first);
    return glm::mix(below->second.x / below->second.y, above->second.x / above->second.y, share);
  }

  /// Makes it cover 0 to 360.
  void close_circle() {
    while (samples_.begin()->first < 0) {
      const auto sample = samples_.extract(samples_.begin());
      samples_[sample.key() + 360] += sample.mapped();
    }
    const auto first = *samples_.begin();
    const auto last = *samples_.rbegin();
    samples_.emplace(first.first + 360, first.second);
    samples_.emplace(last.first - 360, last.second);
  }

  /// Where a close run of samples stops far short of the full circle, if it does.
  [[nodiscard]] std::optional<double> broken_off_at() const {
    const double span = samples_.rbegin()->first - samples_.begin()->first;
    const double spacing = span / static_cast<double>(samples_.size());
    return samples_.size() >= 12 && 360 - span > 10 * spacing ? std::optional(samples_.rbegin()->first)
                                                              : std::nullopt;
  }

 private:
  std::map<double, glm::dvec2> samples_;
};

template <class Field>
GainTable tabulate(Field&& field) {
  GainTable table(size_t{kGainRows} * kGainColumns);
  for (int row = 0; row < static_cast<int>(kGainRows); ++row) {
    for (int column = 0; column < static_cast<int>(kGainColumns); ++column) {
      table[row * kGainColumns + column] = static_cast<float>(field(row % 360, column));
    }
  }
  return table;
}

/// The vertical cut, for each hundredth of a degree from 10 above the horizon to straight down.
class Elevations {
 public:
  template <class Field>
  explicit Elevations(const Field& field) {
    for (int sample = 0; sample <= kLast; ++sample) {
      samples_.push_back(field(sample - 1000));
    }
  }

  /// The mean of the column's ten samples, with the beam dropped by that many.
  [[nodiscard]] double at(int column, int drop) const {
    double sum = 0;
    for (int sample = 0; sample < 10; ++sample) {
      sum += samples_[std::clamp(10 * column + sample - drop, 0, kLast)];
    }
    return sum / 10;
  }

 private:
  static constexpr int kLast = 10000;
  std::vector<double> samples_;
};

/// A SPLAT! file's first line, and its samples with their angles in whole `steps` to the degree.
struct SplatFile {
  std::vector<double> heading;
  Cut cut;
  std::vector<std::string> notes;

  SplatFile(const TextLines& text, size_t heading_size, const char* heading_holds, double steps, double low,
            double high) {
    std::vector<size_t> beyond;
    for (const TextLine& line : text.lines) {
      if (heading.empty()) {
        heading = text.numbers(line, 1, heading_size, heading_holds);
        heading.resize(2);
        continue;
      }
      const std::vector<double> sample = text.numbers(line, 2, 2, "an angle and a field");
      if (sample[1] < 0 || sample[1] > 2) {
        text.refuse(line,
                    fmt::format("the field is {}, but must be from 0 to 1, not in dB or per cent", sample[1]));
      }
      if (const double angle = std::round(sample[0] * steps); angle >= low * steps && angle <= high * steps) {
        cut.add(angle, sample[1]);
      } else {
        beyond.push_back(line.number);
      }
    }
    if (cut.empty()) {
      throw InputError(text.file, "", fmt::format("has no samples from {} to {} degrees", low, high));
    }
    if (!beyond.empty()) {
      notes.push_back(fmt::format("{}: skipped {} samples, from line {}, that are not within {} to {} degrees",
                                  fs::path(text.file).filename().string(), beyond.size(), beyond.front(), low,
                                  high));
    }
  }
};

std::vector<double> azimuth_fields(const TextLines& text, std::vector<std::string>& notes) {
  SplatFile file(text, 1, "the rotation alone", 1, -360, 360);
  std::ranges::move(file.notes, std::back_inserter(notes));
  if (const auto end = file.cut.broken_off_at()) {
    throw InputError(text.file, "", fmt::format("ends at {} degrees of 360; it seems to be cut short", *end));
  }
  file.cut.close_circle();
  std::vector<double> fields(360);
  const auto rotation = static_cast<int>(std::fmod(std::round(file.heading[0]), 360)) + 360;
  for (int azimuth = 0; azimuth < 360; ++azimuth) {
    fields[(azimuth + rotation) % 360] = file.cut.at(azimuth);
  }
  return fields;
}

/// Without its first line, an elevation file's first sample would pass for a tilt and a bearing.
void check_tilt_line(const TextLines& text, const std::vector<double>& heading) {
  if (text.lines.size() < 3 || heading[1] <= 0 || heading[1] > 1) {
    return;
  }
  const auto angle = [&](size_t line) { return text.numbers(text.lines[line], 2, 2, "")[0]; };
  if (std::abs(heading[0] - 2 * angle(1) + angle(2)) < 1e-6) {
    text.refuse(text.lines[0],
                R"(is a sample; the file must start with the tilt and its bearing, such as "0 0")");
  }
}

GainTable read_splat(const std::string& name, Assets& assets) {
  const auto partner = [&](const char* lower, const char* upper) -> std::optional<TextLines> {
    for (const char* extension : {lower, upper}) {
      const std::string other =
          extension_of(name) == lower ? name : fs::path(name).replace_extension(extension).string();
      if (other == name || assets.has(other)) {
        return TextLines(assets.get(other), assets.path_of(other).string(), ';');
      }
    }
    return std::nullopt;
  };
  const auto around = partner(".az", ".AZ");
  std::vector<std::string> notes;
  const std::vector<double> azimuths = around ? azimuth_fields(*around, notes) : std::vector<double>(360, 1);
  assets.set_notes(name, notes);
  const auto upright = partner(".el", ".EL");
  if (!upright) {
    return tabulate([&](int row, int /*column*/) { return azimuths[row]; });
  }
  const SplatFile file(*upright, 2, "the tilt and its bearing", 100, -10, 90);
  check_tilt_line(*upright, file.heading);
  std::ranges::copy(file.notes, std::back_inserter(notes));
  assets.set_notes(name, notes);
  const Elevations elevations([&](int hundredths) { return file.cut.at(hundredths); });
  std::vector<int> drops(360);
  for (int row = 0; row < 360; ++row) {
    const double away = std::abs(std::remainder(row - file.heading[1], 360));
    drops[row] =
        static_cast<int>(std::lround(100 * std::clamp(file.heading[0], -360.0, 360.0) * (1 - away / 90)));
  }
  return tabulate([&](int row, int column) { return azimuths[row] * elevations.at(column, drops[row]); });
}

bool starts_with_letter(const TextLine& line) {
  return std::isalpha(static_cast<unsigned char>(line.words[0][0])) != 0;
}

/// The next line that starts with a word ends a block.
Cut read_msi_block(const TextLines& text, const char* keyword, std::vector<bool>& used) {
  const auto start = std::ranges::find_if(text.lines, [&](const TextLine& line) {
    return lower_case(line.words[0]) == lower_case(keyword) &&
           (line.words.size() == 1 || (line.words.size() == 2 && number_in(line.words[1], true)));
  });
  if (start == text.lines.end()) {
    throw InputError(text.file, "", fmt::format("has no {} block; it is cut short, or no MSI file", keyword));
  }
  const double count = number_in(start->words.back(), true).value_or(360);
  const auto found = std::find_if(start + 1, text.lines.end(), starts_with_letter) - start - 1;
  std::fill_n(used.begin() + (start - text.lines.begin()) + 1, found, true);
  if (static_cast<double>(found) < std::max(count, 1.0)) {
    text.refuse(*start, fmt::format("{} announces {} samples, but {} follow", keyword, count, found));
  }
  Cut cut;
  for (const TextLine& line : std::span(start + 1, found)) {
    const std::vector<double> sample = text.numbers(line, 2, 2, "an angle and a loss in dB");
    if (sample[1] < -3) {
      text.refuse(line, fmt::format("the loss is {} dB; losses are positive", sample[1]));
    }
    cut.add(sample[0] - 360 * std::floor(sample[0] / 360), std::pow(10, -sample[1] / 20));
  }
  cut.close_circle();
  return cut;
}

GainTable read_msi(const std::string& name, Assets& assets) {
  const TextLines text(assets.get(name), assets.path_of(name).string(), ';');
  std::vector<bool> used(text.lines.size());
  const Cut around = read_msi_block(text, "HORIZONTAL", used);
  const Cut upright = read_msi_block(text, "VERTICAL", used);
  for (size_t index = 0; index < used.size(); ++index) {
    if (!used[index] && number_in(text.lines[index].words[0], true)) {
      assets.set_notes(
          name, {fmt::format(
                    "{}: skipped the samples from line {}; only the first HORIZONTAL and VERTICAL blocks count",
                    fs::path(name).filename().string(), text.lines[index].number)});
      break;
    }
  }
  const Elevations elevations([&](int hundredths) { return upright.at((hundredths + 36000) % 36000 / 100.0); });
  return tabulate([&](int row, int column) { return around.at(row) * elevations.at(column, 0); });
}

}  // namespace

GainTable read_gains(const std::string& name, Assets& assets) {
  const std::string extension = extension_of(name);
  return extension == ".az" || extension == ".el" ? read_splat(name, assets) : read_msi(name, assets);
}

GainTable dipole_gains() {
  return tabulate([](int /*row*/, int column) {
    const double down = glm::radians((column - static_cast<int>(kHorizonColumn)) / 10.0);
    return std::cos(std::numbers::pi / 2 * std::sin(down)) / std::max(std::cos(down), 1e-6);
  });
}

}  // namespace throng
