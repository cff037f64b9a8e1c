sources += files('banding.c', 'compare.c', 'decisions.c', 'forecast.c', 'growth.c', 'importance.c', 'lab.c',
  'ladder.c', 'outlook.c', 'parts.c', 'pick.c', 'refit.c', 'repeats.c', 'signal.c', 'slices.c', 'subsets.c',
  'tally.c', 'thresholds.c', 'trace.c', 'tune.c', 'validate.c', 'view.c', 'wall.c')
