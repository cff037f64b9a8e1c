executable('time-ladder', 'time_ladder.c', include_directories: public_headers, link_with: core, link_language: 'c',
  dependencies: dependency('glib-2.0', include_type: 'system'))
