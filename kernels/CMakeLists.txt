add_subdirectory(systems)
throng_write_system_lists()
throng_cuda_module(AdvancePasses kernels/step/advance.hpp)
throng_cuda_module(ListedPasses kernels/step/advance.hpp)
throng_cuda_module(AdvanceGrainPasses kernels/step/advance_grains.hpp)
throng_cuda_module(NearListPasses kernels/neighbours/near_list_upkeep.hpp)
throng_cuda_module(UpkeepPasses kernels/step/upkeep.hpp)
throng_cuda_module(ObservePasses kernels/step/inspect.hpp)
throng_cuda_module(SplatPasses kernels/step/splat.hpp)
throng_cuda_module(ColumnPasses kernels/step/columns.hpp)

file(GLOB step CONFIGURE_DEPENDS step/*.cpp)
throng_module(kernels ${step} backend/cpu/cpu_backend.cpp backend/cpu/all_pairs.cpp backend/cpu/key_filter.cpp
              backend/cpu/host_limits.cpp backend/cuda/compatibility.cpp)
target_include_directories(throng_kernels PUBLIC ${THRONG_GENERATED})
target_link_libraries(throng_kernels PUBLIC glm::glm OpenMP::OpenMP_CXX)
target_compile_options(throng_kernels PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)

if(THRONG_CUDA)
  get_property(modules GLOBAL PROPERTY THRONG_CUDA_MODULES)
  target_sources(throng_kernels PRIVATE backend/cuda/cuda_backend.cpp backend/cuda/cuda_gl_bridge.cpp backend/cuda/errors.cpp
                                        backend/cuda/graph_replay.cpp backend/cuda/lender.cpp backend/cuda/own_kernels.cpp
                                        backend/cuda/sequence.cpp
                                        backend/cuda/all_pairs.cu backend/cuda/mailbox.cu backend/cuda/near_lists.cu
                                        backend/cuda/one_block.cu backend/cuda/scan.cu backend/cuda/small_bodies.cu
                                        backend/cuda/short_scan.cu backend/cuda/sort.cu ${modules})
  # A substep gives the same bits with a contact list as without. With fused multiply-adds, the two ways could round differently.
  set_source_files_properties(${THRONG_GENERATED}/ListedPasses.cu backend/cuda/one_block.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
  # Likewise for a behaviour that is built in, and the same one as NVRTC compiles it.
  get_property(behaviours GLOBAL PROPERTY THRONG_BEHAVIOUR_KERNELS)
  set_source_files_properties(${behaviours} PROPERTIES COMPILE_OPTIONS --fmad=false)
  target_sources(throng_kernels PRIVATE ${behaviours})
  target_compile_definitions(throng_kernels PUBLIC THRONG_WITH_CUDA)
  target_link_libraries(throng_kernels PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  target_sources(throng_kernels PRIVATE backend/cpu/without_cuda.cpp)
endif()
