sources += files('answer.c', 'chart.c', 'evidence.c', 'ladders.c', 'page.c', 'posteriors.c', 'report.c')
