throng_module(base)
target_link_libraries(throng_base PUBLIC throng_kernels fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders/*
     ${PROJECT_SOURCE_DIR}/configs/*.json ${PROJECT_SOURCE_DIR}/configs/*.hpp
     ${PROJECT_SOURCE_DIR}/assets/*.jpg ${PROJECT_SOURCE_DIR}/assets/*.css ${PROJECT_SOURCE_DIR}/python/importer/*.py
     ${PROJECT_SOURCE_DIR}/python/exporter/*.py)
list(TRANSFORM embedded REPLACE "^.+$" "\\0=${PROJECT_SOURCE_DIR}/\\0")
throng_embed(throng_base resources base/resources.hpp ${embedded} font=${THRONG_FONT})

set(gpus "without CUDA")
if(THRONG_CUDA)
  string(REGEX REPLACE "([0-9]+)(;|$)" "\\1 with PTX\\2" gpus "${CMAKE_CUDA_ARCHITECTURES}")
  string(REGEX REPLACE "([0-9]+)(-real)?" "sm_\\1" gpus "CUDA for ${gpus}")
  string(REPLACE ";" " " gpus "${gpus}")
endif()
set(version_file ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(throng_version BYPRODUCTS ${version_file} VERBATIM
                  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DGPUS=${gpus} -DOUTPUT=${version_file}
                          -P ${PROJECT_SOURCE_DIR}/cmake/Version.cmake)
set_source_files_properties(${version_file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
target_sources(throng_base PRIVATE ${version_file})
