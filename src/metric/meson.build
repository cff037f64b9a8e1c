sources += files('adjust.c', 'costs.c', 'metric.c', 'rank.c')
