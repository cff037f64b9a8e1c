test_sources += files('test_design.c')
