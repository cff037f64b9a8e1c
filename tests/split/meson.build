test_sources += files('test_split.c')
