#include "import/image_orientation.hpp"

#include <libexif/exif-loader.h>
#include <spng.h>

#include <memory>
#include <string>

namespace throng {
namespace {

using ExifTags = std::unique_ptr<ExifData, decltype(&exif_data_unref)>;

ExifTags exif_of_png(std::string_view bytes) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(0), spng_ctx_free);
  spng_exif chunk{};
  if (spng_set_png_buffer(png.get(), bytes.data(), bytes.size()) != 0 ||
      spng_get_exif(png.get(), &chunk) != 0) {
    return {nullptr, exif_data_unref};
  }
  const std::string block = std::string("Exif\0\0", 6) + std::string(chunk.data, chunk.length);
  return {exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
          exif_data_unref};
}

ExifTags exif_of_jpeg(std::string bytes) {
  const std::unique_ptr<ExifLoader, decltype(&exif_loader_unref)> loader(exif_loader_new(), exif_loader_unref);
  exif_loader_write(loader.get(), reinterpret_cast<unsigned char*>(bytes.data()), bytes.size());
  return {exif_loader_get_data(loader.get()), exif_data_unref};
}

}  // namespace

ImageOrientation orientation_of_image(std::string_view bytes) {
  const ExifTags tags = bytes.starts_with("\xFF\xD8") ? exif_of_jpeg(std::string(bytes)) : exif_of_png(bytes);
  const ExifEntry* entry = tags ? exif_content_get_entry(tags->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) {
    return {};
  }
  const int code = exif_get_short(entry->data, exif_data_get_byte_order(tags.get()));
  return {code >= 5 && code <= 8, code == 2 || code == 3 || code == 6 || code == 7,
          code == 3 || code == 4 || code == 7 || code == 8};
}

}  // namespace throng
