test_sources += files('support.c', 'test_cells.c', 'test_large.c', 'test_layout.c', 'test_source.c', 'test_use.c')
