throng_module(params)
target_link_libraries(throng_params PUBLIC throng_kernels fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders/*
     ${PROJECT_SOURCE_DIR}/configs/*.json ${PROJECT_SOURCE_DIR}/assets/*.jpg ${PROJECT_SOURCE_DIR}/assets/*.png)
list(TRANSFORM embedded REPLACE "^.+$" "\\0=${PROJECT_SOURCE_DIR}/\\0")
throng_embed(throng_params ${embedded} font=${THRONG_FONT})
