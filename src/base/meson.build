sources += files('arena.c', 'chance.c', 'error.c', 'exponential.c', 'findings.c', 'json.c', 'matrix.c',
  'narrow.c', 'parallel.c', 'random.c', 'record.c', 'rows.c', 'sha256.c', 'shortest.cpp', 'sort.c',
  'spread.c', 'text.c')
