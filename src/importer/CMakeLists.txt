throng_module(importer)
target_link_libraries(throng_importer PUBLIC throng_scenario)
target_compile_options(throng_importer PRIVATE -O1) # its own code is not where the time goes
