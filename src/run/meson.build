sources += files('append.c', 'csv.c', 'document.c', 'document_evidence.c', 'folder.c', 'posteriors.c',
  'predict.c', 'sample.c', 'save.c', 'stored.c', 'unseal.c', 'update.c')
sources += vcs_tag(input: 'version.c.in', output: 'version.c', fallback: 'unknown',
  command: ['git', 'describe', '--always', '--dirty', '--abbrev=12', '--exclude=*'])
sources += files('document_intent.c')
sources += files('document_traces.c')
sources += files('familiar.c', 'freshness.c')
sources += files('pictures.c', 'pictures_view.c')
