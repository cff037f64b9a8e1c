sources += files('bins.c', 'design.c', 'design_learn.c', 'ruler.c', 'schema.c', 'select.c', 'select_target.c')
