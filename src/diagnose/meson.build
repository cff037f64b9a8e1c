sources += files('caveats.c', 'columns.c', 'contest.c', 'course.c', 'effort.c', 'examine.c', 'floor.c',
  'remedy.c', 'requirement.c', 'study.c', 'verdict.c')
