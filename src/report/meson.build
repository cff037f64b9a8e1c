sources += files('answer.c', 'evidence.c', 'ladders.c', 'page.c', 'report.c')
