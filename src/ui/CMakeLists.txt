throng_module(ui)
target_link_libraries(throng_ui PUBLIC throng_importer throng_render throng_usd throng_study imgui_backends)
target_compile_definitions(throng_ui PUBLIC GLFW_INCLUDE_NONE)
target_compile_options(throng_ui PRIVATE -O1) # its own code is not where the time goes
