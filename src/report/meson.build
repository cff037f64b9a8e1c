sources += files('answer.c', 'chart.c', 'decisions.c', 'evidence.c', 'figures/album.c', 'figures/beliefs.c',
  'figures/decisions.c', 'figures/errors.c', 'figures/fits.c', 'figures/ladders.c', 'figures/parts.c',
  'figures/training.c', 'html.c', 'html_blocks.c', 'ladders.c', 'log.c', 'page.c', 'posteriors.c', 'report.c',
  'svg/axis.c', 'svg/bars.c', 'svg/canvas.c', 'svg/plot.c', 'train.c')
