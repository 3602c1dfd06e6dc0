find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(throng_tests ${sources})
target_link_libraries(throng_tests PRIVATE throng_study GTest::gmock GTest::gtest_main)
target_precompile_headers(throng_tests PRIVATE ${THRONG_SLOW_HEADERS} <gmock/gmock.h>)
set_target_properties(throng_tests PROPERTIES UNITY_BUILD ON)
target_compile_options(throng_tests PRIVATE -O0) # their own code is not where the time goes
