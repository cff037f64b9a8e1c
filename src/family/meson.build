sources += files('constant.c', 'fitted.c', 'model.c', 'spec.c')
sources += files('knn.c', 'knn_predict.c', 'knn_shortlist.c', 'scaling.c')
subdir('linear')
subdir('trees')
