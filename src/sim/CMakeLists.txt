throng_module(sim)
target_link_libraries(throng_sim PUBLIC throng_runtime PRIVATE PkgConfig::zstd)
