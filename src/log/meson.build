dependencies += dependency('libprotobuf-c')
protoc = generator(find_program('protoc-c'), output: ['@BASENAME@.pb-c.c', '@BASENAME@.pb-c.h'],
  arguments: ['--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@BUILD_DIR@', '@INPUT@'])

sources += protoc.process('event.proto')
sources += files('axis.c', 'choose.c', 'collect.c', 'console.c', 'events.c', 'find.c', 'follow.c', 'json.c', 'logbook.c',
  'names.c', 'notes.c', 'number.c', 'pieces.c', 'read.c', 'rows.c', 'runs.c')
