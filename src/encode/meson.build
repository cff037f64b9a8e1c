sources += files('bins.c', 'design.c', 'design_learn.c')
