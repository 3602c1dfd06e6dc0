throng_module(verify)
target_link_libraries(throng_verify PUBLIC throng_sim)
