sources += files('banding.c', 'compare.c', 'forecast.c', 'growth.c', 'importance.c', 'lab.c', 'ladder.c', 'outlook.c',
  'parts.c',
  'pick.c', 'refit.c', 'signal.c', 'slices.c', 'subsets.c', 'tally.c', 'validate.c', 'wall.c')
sources += files('decisions.c', 'repeats.c', 'tune.c')
sources += files('trace.c')
sources += files('thresholds.c', 'view.c')
