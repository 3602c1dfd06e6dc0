throng_module(behaviour)
target_link_libraries(throng_behaviour PUBLIC throng_params PRIVATE ${CMAKE_DL_LIBS})

get_property(built_in GLOBAL PROPERTY THRONG_BEHAVIOUR_SOURCES)
target_sources(throng_behaviour PRIVATE ${built_in})
set_source_files_properties(${built_in} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_compile_definitions(throng_behaviour PRIVATE THRONG_TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")

# The program holds the headers that a behaviour is compiled with, so that it needs no sources and no GLM.
file(GLOB own CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels/*/*.hpp
     ${PROJECT_SOURCE_DIR}/kernels/systems/*/*.hpp ${PROJECT_SOURCE_DIR}/kernels/backend/cpu/key_filter.cpp
     ${PROJECT_SOURCE_DIR}/kernels/backend/cpu/vectors.hpp)
list(FILTER own EXCLUDE REGEX "/(law|passes|settings).hpp$")
list(TRANSFORM own REPLACE "^.+$" "\\0=${PROJECT_SOURCE_DIR}/\\0")
find_path(THRONG_GLM_ROOT glm/glm.hpp REQUIRED)
file(GLOB glm RELATIVE ${THRONG_GLM_ROOT} ${THRONG_GLM_ROOT}/glm/*.hpp ${THRONG_GLM_ROOT}/glm/detail/*
     ${THRONG_GLM_ROOT}/glm/simd/* ${THRONG_GLM_ROOT}/glm/ext/scalar_* ${THRONG_GLM_ROOT}/glm/ext/vector_*)
list(TRANSFORM glm REPLACE "^.+$" "\\0=${THRONG_GLM_ROOT}/\\0")
throng_embed(throng_behaviour behaviour_headers behaviour/toolchain.hpp ${own} ${glm}
             kernels/system_list.hpp=${THRONG_GENERATED}/kernels/system_list.hpp)
