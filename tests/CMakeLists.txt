find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(throng_tests ${sources})
target_link_libraries(throng_tests PRIVATE throng_render throng_study GTest::gmock GTest::gtest_main)
target_link_options(throng_tests PRIVATE LINKER:--wrap=cudaStreamSynchronize,--wrap=cudaGetLastError) # for sticky_error.cpp
target_link_options(throng_tests PRIVATE # for gpu_choice_test.cpp
                    LINKER:--wrap=cudaGetDeviceCount,--wrap=cudaSetDevice,--wrap=cudaFuncGetAttributes)
target_precompile_headers(throng_tests PRIVATE ${THRONG_SLOW_HEADERS} <gmock/gmock.h>)
set_target_properties(throng_tests PROPERTIES UNITY_BUILD ON)
target_compile_options(throng_tests PRIVATE -O0) # their own code is not where the time goes

# Every build compiles the fuzzer's targets, so that they keep up with the code.
add_library(throng_fuzz_targets OBJECT fuzz/readers.cpp fuzz/mutator.cpp)
target_link_libraries(throng_fuzz_targets PUBLIC throng_sim PkgConfig::zstd)
if(THRONG_SANITIZE)
  add_executable(throng_fuzz)
  target_link_libraries(throng_fuzz PRIVATE throng_fuzz_targets)
  target_link_options(throng_fuzz PRIVATE -fsanitize=fuzzer)
endif()
