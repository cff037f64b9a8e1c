sources += files('append.c', 'csv.c', 'document.c', 'document_evidence.c', 'document_intent.c',
  'document_traces.c', 'familiar.c', 'folder.c', 'freshness.c', 'pictures.c', 'pictures_view.c',
  'posteriors.c', 'predict.c', 'sample.c', 'save.c', 'stored.c', 'unseal.c', 'update.c')
sources += vcs_tag(input: 'version.c.in', output: 'version.c', fallback: 'unknown',
  command: ['git', 'describe', '--always', '--dirty', '--abbrev=12', '--exclude=*'])
