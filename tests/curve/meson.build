test_sources += files('test_chart.c', 'test_judge.c', 'test_watcher.c')
