sources += files('codes.c', 'columns.c', 'copies.c', 'dominance.c', 'giveaway.c', 'labels.c', 'nearness.c',
  'overlap.c', 'shift.c', 'strong.c', 'ties.c', 'view.c')
