sources += files('codes.c', 'columns.c', 'copies.c', 'giveaway.c', 'labels.c', 'nearness.c', 'shift.c', 'strong.c',
  'ties.c', 'view.c')
