// Most changes to the bytes of JSON or CBOR only break the syntax. These change one value in the tree instead.
#include <random>

#include "base/json.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

namespace throng {
namespace {

void list_values(Json& value, std::vector<Json*>& values, int depth) {
  values.push_back(&value);
  if (value.is_binary()) {
    values.insert(values.end(), 8, &value);
  } else if (value.is_structured() && depth < 20) {
    for (Json& part : value) {
      list_values(part, values, depth + 1);
    }
  }
}

void mutate(Json& document, std::mt19937& random) {
  static const Json extremes = Json::parse(
      R"([0, -1, 1, 2, 255, 4096, 1e6, 4294967295, 1e18, -1e18, 1e-18, 1e38, 1e308, null, true, false, "", [], {}])");
  std::vector<Json*> values;
  list_values(document, values, 0);
  Json& value = *values[random() % values.size()];
  if (value.is_binary() && !value.get_binary().empty()) {
    std::vector<uint8_t>& bytes = value.get_binary();
    const size_t at = random() % bytes.size();
    std::fill_n(&bytes[at], std::min<size_t>(1 + random() % 4, bytes.size() - at),
                random() % 2 == 0 ? 0xFF : static_cast<uint8_t>(random()));
  } else if (value.is_number_float() && random() % 2 == 0) {
    value = value.get<double>() * std::pow(10, static_cast<int>(random() % 13) - 6);
  } else if (value.is_structured() && !value.empty() && random() % 2 == 0) {
    value.erase(std::next(value.begin(), static_cast<int>(random() % value.size())));
  } else {
    value = Json(random() % 4 == 0 ? *values[random() % values.size()] : extremes[random() % extremes.size()]);
  }
}

}  // namespace
}  // namespace throng

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  using throng::Json;
  std::mt19937 random(seed);
  const bool is_cbor = size > 0 && data[0] >= 0xA0 && data[0] < 0xC0;
  Json document;
  try {
    const std::string bytes(data, data + size);
    document = is_cbor ? throng::parse_cbor(bytes, "") : throng::parse_json(bytes, "");
  } catch (const std::exception&) {
    return LLVMFuzzerMutate(data, size, room);
  }
  throng::mutate(document, random);
  std::string bytes;
  if (is_cbor) {
    Json::to_cbor(document, bytes);
  } else {
    bytes = document.dump();
  }
  if (bytes.size() > room || random() % 4 == 0) {
    return LLVMFuzzerMutate(data, size, room);
  }
  std::ranges::copy(bytes, data);
  return bytes.size();
}
