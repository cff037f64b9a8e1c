test_sources += files('support.c', 'test_bayes.c', 'test_contract.c', 'test_kernels.c', 'test_penalised.c',
  'test_poly.c', 'test_powers.c', 'test_spline.c')
