test_sources += files('test_bins.c', 'test_boost.c', 'test_cart.c', 'test_contract.c', 'test_knn.c')
