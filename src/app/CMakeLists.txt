throng_module(app)
target_link_libraries(throng_app PUBLIC throng_ui throng_study PRIVATE CLI11::CLI11)
set_source_files_properties(program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # it takes as long as the rest

add_executable(throng main.cpp)
target_link_libraries(throng PRIVATE throng_app)

set_target_properties(throng PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

target_compile_options(throng_app PRIVATE -O1) # its own code is not where the time goes
