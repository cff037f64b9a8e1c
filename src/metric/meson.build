sources += files('metric.c', 'rank.c')
