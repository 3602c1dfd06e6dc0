// JSON as people write it, and as they like to read it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace throng {

using Json = nlohmann::ordered_json;

/// Allows comments and a byte-order mark. Refuses duplicate keys and deep nesting. Throws InputError.
Json parse_json(const std::string& text, const std::string& file);

/// Throws InputError for what is nested too deep, and Json::exception for what is no CBOR.
Json parse_cbor(const std::string& bytes, const std::string& file);

/// On one line. Bytes that are no UTF-8 are replaced.
std::string plain_json(const Json& value);

/// Indented, with whatever fits kept on one line.
std::string format_json(const Json& value);

/// On one line and cut short, for messages.
std::string excerpt(const Json& value);

/// Without the noise of its last digits.
double tidy(double value, int digits = 12);

/// The shortest number that reads back as this float: 0.1, not 0.10000000149.
Json json_number(float value);

}  // namespace throng
