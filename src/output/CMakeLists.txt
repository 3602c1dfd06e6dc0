throng_module(output)
target_link_libraries(throng_output PUBLIC throng_sim PRIVATE PkgConfig::spng SQLite::SQLite3 Threads::Threads)
