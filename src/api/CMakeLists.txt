# The public interface. The shared library and the Python module are both made from it.
add_library(throng_api OBJECT run.cpp scene.cpp)
target_include_directories(throng_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(throng_api PRIVATE throng_sim)
set_target_properties(throng_api PROPERTIES UNITY_BUILD ON)

# It holds all that simulating needs, and shows only include/throng.
add_library(throng_library SHARED)
add_library(Throng::throng ALIAS throng_library)
target_include_directories(throng_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(throng_library PUBLIC cxx_std_17)
target_link_libraries(throng_library PRIVATE throng_api)
target_link_options(throng_library PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(throng_library PROPERTIES OUTPUT_NAME throng EXPORT_NAME throng VERSION ${PROJECT_VERSION} SOVERSION 1)
