throng_module(usd)
target_link_libraries(throng_usd PUBLIC throng_output throng_render)
