sources += files('common.c', 'tape.c')
sources += files('boost.c', 'boost_fit.c', 'boost_grow.c', 'boost_predict.c', 'boost_record.c', 'boost_table.c',
  'histogram.c')
