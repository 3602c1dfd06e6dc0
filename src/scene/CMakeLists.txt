pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(proj REQUIRED IMPORTED_TARGET proj>=8)

throng_module(scene)
target_link_libraries(throng_scene PUBLIC throng_params
                      PRIVATE PkgConfig::exif PkgConfig::geos PkgConfig::proj PkgConfig::spng PkgConfig::stb)
