pkg_check_modules(proj REQUIRED IMPORTED_TARGET proj>=8)

throng_module(geometry)
target_link_libraries(throng_geometry PUBLIC throng_params PRIVATE PkgConfig::geos PkgConfig::proj)
