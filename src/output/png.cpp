#include "output/png.hpp"

#include <fmt/format.h>
#include <spng.h>

#include <memory>

namespace throng {

std::string encode_png(const Pixels& pixels, glm::ivec2 size, std::string comment) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{.width = static_cast<uint32_t>(size.x),
                   .height = static_cast<uint32_t>(size.y),
                   .bit_depth = 8,
                   .color_type = SPNG_COLOR_TYPE_TRUECOLOR,
                   .compression_method = 0,
                   .filter_method = 0,
                   .interlace_method = 0};
  spng_set_ihdr(context.get(), &header);
  spng_text text{.keyword = "Comment",
                 .type = SPNG_TEXT,
                 .length = comment.size(),
                 .text = comment.data(),
                 .compression_flag = 0,
                 .compression_method = 0,
                 .language_tag = nullptr,
                 .translated_keyword = nullptr};
  if (!comment.empty()) {
    spng_set_text(context.get(), &text, 1);
  }
  spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
  // Several times faster than the defaults, for files a fifth larger.
  spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 2);
  spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB);
  int error =
      spng_encode_image(context.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  size_t length = 0;
  const std::unique_ptr<void, void (*)(void*)> bytes(
      error == 0 ? spng_get_png_buffer(context.get(), &length, &error) : nullptr, std::free);
  if (error != 0) {
    throw std::runtime_error(fmt::format("a picture cannot be encoded: {}", spng_strerror(error)));
  }
  return {static_cast<const char*>(bytes.get()), length};
}

}  // namespace throng
