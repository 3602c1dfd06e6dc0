throng_module(compile)
get_property(systems GLOBAL PROPERTY THRONG_COMPILE_SOURCES)
target_sources(throng_compile PRIVATE ${systems})
target_link_libraries(throng_compile PUBLIC throng_scenario)
