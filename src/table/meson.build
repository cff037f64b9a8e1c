sources += files('chunks.c', 'date.c', 'decimal.cpp', 'dictionary.c', 'grid.c', 'header.c', 'layout.c', 'levels.c',
  'meaning.c', 'names.c', 'notes.c', 'number.c', 'preview.c', 'read.c', 'rows.c', 'source.c', 'span.c',
  'splitter.c', 'survey.c', 'table.c', 'use.c', 'values.c')
sources += files('archive.c', 'sheet.c', 'workbook.c')
