sources += files('constant.c')
subdir('linear')
subdir('trees')
