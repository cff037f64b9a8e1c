sources += files('analyse.c', 'forecast.c', 'inspect.c', 'options.c', 'result.c', 'settings.c')
