# The public interface. Its shared library holds all that simulating needs, and shows only include/throng.
add_library(throng_library SHARED throng.cpp)
add_library(Throng::throng ALIAS throng_library)
target_include_directories(throng_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(throng_library PUBLIC cxx_std_17)
target_link_libraries(throng_library PRIVATE throng_sim)
target_link_options(throng_library PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(throng_library PROPERTIES OUTPUT_NAME throng EXPORT_NAME throng VERSION ${PROJECT_VERSION} SOVERSION 1)
