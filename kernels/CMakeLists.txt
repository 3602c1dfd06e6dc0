throng_module(kernels passes/step.cpp cpu/cpu_backend.cpp cpu/all_pairs.cpp cpu/sieve.cpp cpu/host_limits.cpp
              cuda/compatibility.cpp)
target_link_libraries(throng_kernels PUBLIC glm::glm OpenMP::OpenMP_CXX)
target_compile_options(throng_kernels PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)

if(THRONG_CUDA)
  target_sources(throng_kernels PRIVATE cuda/cuda_backend.cpp cuda/cuda_gl_bridge.cpp cuda/errors.cpp
                                        cuda/all_pairs.cu cuda/launch.cu cuda/one_block.cu cuda/scan.cu)
  target_link_libraries(throng_kernels PRIVATE CUDA::cudart_static)
else()
  target_sources(throng_kernels PRIVATE cpu/without_cuda.cpp)
endif()
