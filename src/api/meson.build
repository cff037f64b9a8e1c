sources += files('analyse.c', 'forecast.c', 'inspect.c', 'options.c', 'result.c', 'settings.c')
sources += files('log.c', 'log_document.c', 'watcher.c')
sources += files('train.c')
sources += files('pages.c')
