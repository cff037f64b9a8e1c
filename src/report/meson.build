sources += files('answer.c', 'chart.c', 'evidence.c', 'ladders.c', 'log.c', 'page.c', 'posteriors.c', 'report.c')
sources += files('decisions.c')
sources += files('train.c')
