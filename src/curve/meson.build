sources += files('curve.c', 'shape.c', 'spikes.c', 'watcher.c')
