test_sources += files('test_read.c')
