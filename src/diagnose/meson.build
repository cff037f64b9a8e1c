sources += files('caveats.c', 'columns.c', 'contest.c', 'effort.c', 'examine.c', 'floor.c', 'remedy.c',
  'study.c', 'verdict.c')
sources += files('requirement.c')
sources += files('course.c')
