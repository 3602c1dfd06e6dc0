throng_module(scene)
target_link_libraries(throng_scene PUBLIC throng_params PRIVATE assimp::assimp PkgConfig::geos PkgConfig::stb)
