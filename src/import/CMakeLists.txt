pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)

throng_module(import)
target_link_libraries(throng_import PUBLIC throng_geometry PRIVATE PkgConfig::exif PkgConfig::spng PkgConfig::stb PkgConfig::tinygltf)
