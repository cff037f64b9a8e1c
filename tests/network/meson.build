test_sources += files('test_gradients.c', 'test_training.c')
