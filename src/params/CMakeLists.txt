throng_module(params)
target_link_libraries(throng_params PUBLIC throng_base)
