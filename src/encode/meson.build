sources += files('design.c', 'design_learn.c')
