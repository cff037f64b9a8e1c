sources += files('constant.c', 'fitted.c', 'knn.c', 'knn_predict.c', 'knn_shortlist.c', 'model.c',
  'scaling.c', 'spec.c', 'widths.c')
subdir('linear')
subdir('network')
subdir('trees')
