sources += files('archive.c', 'chunks.c', 'date.c', 'decimal.cpp', 'dictionary.c', 'grid.c', 'header.c',
  'layout.c', 'levels.c', 'meaning.c', 'names.c', 'notes.c', 'number.c', 'preview.c', 'read.c', 'rows.c',
  'sheet.c', 'source.c', 'span.c', 'splitter.c', 'survey.c', 'table.c', 'use.c', 'values.c', 'workbook.c')
