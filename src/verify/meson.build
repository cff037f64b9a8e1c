sources += files('exact.c', 'predictions.c', 'rational.c', 'verify.c')
