sources += files('arena.c', 'error.c', 'parallel.c', 'random.c', 'record.c', 'sha256.c', 'sort.c', 'text.c')
sources += files('exponential.c', 'matrix.c', 'narrow.c', 'spread.c')
