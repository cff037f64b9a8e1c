sources += files('bayes.c', 'bayes_fit.c', 'bayes_margins.c', 'bayes_prior.c', 'bayes_steps.c', 'block.c',
  'cost.c', 'curves.c', 'curves_learn.c', 'evidence.c', 'lasso.c', 'likelihood.c', 'link.c', 'logistic.c',
  'model.c', 'moments.c', 'monomials.c', 'nested.c', 'noise.c', 'path.c', 'path_lasso.c', 'path_ridge.c',
  'poly.c', 'poly_fit.c', 'powers.c', 'problem.c', 'quadratic.c', 'ridge.c', 'secant.c', 'spline.c',
  'steps.c', 'terms.c')
