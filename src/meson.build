# Data flows down this list: a folder includes only those before it.
foreach folder : ['base', 'table', 'split', 'encode', 'metric', 'curve', 'log', 'family', 'measure', 'diagnose',
                  'audit', 'run', 'verify', 'report',
                  'api']
  subdir(folder)
endforeach
