sources += files('answer.c', 'chart.c', 'evidence.c', 'ladders.c', 'log.c', 'page.c', 'posteriors.c', 'report.c')
sources += files('decisions.c')
sources += files('train.c')
sources += files('html.c', 'html_blocks.c', 'svg/axis.c', 'svg/bars.c', 'svg/canvas.c', 'svg/plot.c',
  'figures/album.c', 'figures/beliefs.c', 'figures/decisions.c', 'figures/errors.c', 'figures/fits.c',
  'figures/ladders.c', 'figures/parts.c', 'figures/training.c')
