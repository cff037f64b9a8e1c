sources += files('arena.c', 'chance.c', 'error.c', 'findings.c', 'json.c', 'parallel.c', 'random.c', 'record.c',
  'rows.c', 'sha256.c', 'shortest.cpp', 'sort.c', 'text.c')
sources += files('exponential.c', 'matrix.c', 'narrow.c', 'spread.c')
