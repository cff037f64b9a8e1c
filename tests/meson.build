test_sources = files('support/sample.c')
foreach folder : ['base', 'table', 'split', 'encode', 'curve', 'log', 'family', 'linear', 'network', 'trees', 'measure']
  subdir(folder)
endforeach

executable('unit-tests', test_sources, include_directories: [private_headers, include_directories('.')],
  link_with: core, link_language: 'c', dependencies: dependencies + [dependency('criterion')])
