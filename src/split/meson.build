sources += files('blocks.c', 'choose.c', 'lineup.c', 'order.c', 'plan.c', 'seal.c')
