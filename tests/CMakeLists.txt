find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(throng_tests ${sources})
target_link_libraries(throng_tests PRIVATE throng_verify throng_output GTest::gmock GTest::gtest_main)
target_precompile_headers(throng_tests PRIVATE ${THRONG_SLOW_HEADERS} <gmock/gmock.h>)
target_compile_options(throng_tests PRIVATE -O1) # their own code is not where the time goes
