sources += files('curve.c', 'shape.c', 'watcher.c')
