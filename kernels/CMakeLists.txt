add_subdirectory(systems)
throng_write_system_lists()
throng_cuda_module(AdvancePasses kernels/step/advance.hpp)
throng_cuda_module(ListedPasses kernels/step/advance.hpp)
throng_cuda_module(UpkeepPasses kernels/step/upkeep.hpp)
throng_cuda_module(ObservePasses kernels/step/inspect.hpp)

file(GLOB step CONFIGURE_DEPENDS step/*.cpp)
throng_module(kernels ${step} backend/cpu/cpu_backend.cpp backend/cpu/all_pairs.cpp backend/cpu/key_filter.cpp
              backend/cpu/host_limits.cpp backend/cuda/compatibility.cpp)
target_include_directories(throng_kernels PUBLIC ${THRONG_GENERATED})
target_link_libraries(throng_kernels PUBLIC glm::glm OpenMP::OpenMP_CXX)
target_compile_options(throng_kernels PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)

if(THRONG_CUDA)
  get_property(modules GLOBAL PROPERTY THRONG_CUDA_MODULES)
  target_sources(throng_kernels PRIVATE backend/cuda/cuda_backend.cpp backend/cuda/cuda_gl_bridge.cpp backend/cuda/errors.cpp
                                        backend/cuda/all_pairs.cu backend/cuda/one_block.cu backend/cuda/scan.cu ${modules})
  # A substep gives the same bits with a contact list as without. With fused multiply-adds, the two ways could round differently.
  set_source_files_properties(${THRONG_GENERATED}/ListedPasses.cu backend/cuda/one_block.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
  target_compile_definitions(throng_kernels PUBLIC THRONG_WITH_CUDA)
  target_link_libraries(throng_kernels PRIVATE CUDA::cudart_static)
else()
  target_sources(throng_kernels PRIVATE backend/cpu/without_cuda.cpp)
endif()
