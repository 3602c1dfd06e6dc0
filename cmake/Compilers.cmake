set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(THRONG_NVCC nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
if(THRONG_NVCC)
  set(cuda_found ON)
else()
  set(cuda_found OFF)
endif()
option(THRONG_CUDA "Build the CUDA back end" ${cuda_found})

if(THRONG_CUDA)
  # Machine code for each generation since Turing, and PTX for those to come.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 90-real 120 CACHE STRING "GPU architectures")
  set(CMAKE_CUDA_COMPILER ${THRONG_NVCC} CACHE FILEPATH "The CUDA compiler")
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake 3.25.1 does not know it
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
endif()

add_library(throng_options INTERFACE)
# No contraction into fused multiply-adds: the CPU's results must not depend on its instruction set.
set(cxx_options -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno)
# Diagnostic 20012 is about GLM's defaulted constructors.
set(cuda_options --use_fast_math -lineinfo --diag-suppress=20012 -Xcompiler=-Wall,-Wextra)
if(THRONG_WERROR)
  list(APPEND cxx_options -Werror)
  list(APPEND cuda_options --Werror=all-warnings -Xcompiler=-Werror)
endif()
target_compile_options(throng_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>"
                                                "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
if(THRONG_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
