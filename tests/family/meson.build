test_sources += files('test_spec.c')
