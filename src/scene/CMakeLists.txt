throng_module(scene)
target_link_libraries(throng_scene PUBLIC throng_params PRIVATE PkgConfig::geos PkgConfig::stb)
