sources += files('constant.c', 'fitted.c', 'model.c', 'spec.c')
subdir('linear')
subdir('trees')
