throng_module(app)
target_link_libraries(throng_app PUBLIC throng_ui throng_verify)

add_executable(throng main.cpp)
target_link_libraries(throng PRIVATE throng_app CLI11::CLI11)
target_compile_definitions(throng PRIVATE THRONG_VERSION="${PROJECT_VERSION}")
set_target_properties(throng PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS throng)
