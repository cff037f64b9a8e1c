sources += files('augment.c', 'coding.c', 'curvature.c', 'families.c', 'layers.c', 'model.c', 'network.c',
  'norm.c', 'optimiser.c', 'products.c', 'recipe.c', 'stopping.c', 'trainer.c')
