test_sources += files('test_forecast.c')
