sources += files('schema.c', 'select.c', 'select_target.c')

sources += files('bins.c', 'design.c', 'design_learn.c')
sources += files('ruler.c')
