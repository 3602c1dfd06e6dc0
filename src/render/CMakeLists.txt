throng_module(render)
target_link_libraries(throng_render PUBLIC throng_sim glad PRIVATE late_egl)
