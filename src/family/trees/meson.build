sources += files('boost.c', 'boost_fit.c', 'boost_grow.c', 'boost_predict.c', 'boost_record.c',
  'boost_table.c', 'cart.c', 'cart_grow.c', 'cart_predict.c', 'cart_record.c', 'cart_search.c',
  'cart_start.c', 'common.c', 'histogram.c', 'tape.c')
