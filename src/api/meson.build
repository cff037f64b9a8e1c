sources += files('analyse.c', 'forecast.c', 'inspect.c', 'log.c', 'log_document.c', 'options.c', 'pages.c',
  'result.c', 'settings.c', 'train.c', 'watcher.c')
