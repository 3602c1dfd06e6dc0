throng_module(study)
target_link_libraries(throng_study PUBLIC throng_output throng_verify PRIVATE throng_render PkgConfig::md Threads::Threads)
target_compile_options(throng_study PRIVATE -O1) # its own code is not where the time goes
target_include_directories(throng_study SYSTEM PRIVATE ${THRONG_BOOST_MATH})
