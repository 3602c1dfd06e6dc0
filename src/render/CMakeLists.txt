throng_module(render)
target_link_libraries(throng_render PUBLIC throng_sim glad PRIVATE late_egl meshoptimizer::meshoptimizer)
target_include_directories(throng_render SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/shaders) # figure.glsl is C++ too
