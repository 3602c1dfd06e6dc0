throng_module(sim)
target_link_libraries(throng_sim PUBLIC throng_scene PRIVATE PkgConfig::zstd)
