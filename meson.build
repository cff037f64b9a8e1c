project('fitladder', 'c', 'cpp', version: '0.1.0', license: 'MIT', meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'cpp_eh=none', 'cpp_rtti=false', 'buildtype=release',
                    'warning_level=2'])

cc = meson.get_compiler('c')
# -fopenmp-simd only lets a loop say that its sum may be reordered; it links no OpenMP runtime.
add_project_arguments('-D_GNU_SOURCE', '-fopenmp-simd', '-fno-math-errno', '-fno-trapping-math', '-Wshadow',
  '-Wconversion', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wno-missing-field-initializers',
  language: 'c')

add_project_arguments('-DFITLADDER_VERSION="@0@"'.format(meson.project_version()), language: 'c')

dependencies = [
  dependency('glib-2.0', include_type: 'system'),
  dependency('json-c', include_type: 'system'),
  dependency('openblas', include_type: 'system'),
  dependency('lapacke'),
  dependency('nettle'),
  dependency('gmp'),
  dependency('minizip', include_type: 'system'),
  dependency('expat'),
  declare_dependency(compile_args: ['-isystem', get_option('dragonbox')]),
  dependency('threads'),
  dependency('zlib'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('m'),
]

public_headers = include_directories('include')
private_headers = include_directories('include', 'src')
sources = []
subdir('src')

core = static_library('fitladder', sources, include_directories: private_headers, dependencies: dependencies,
  gnu_symbol_visibility: 'hidden')

# The C++ shims use no runtime, so programs link as C.
executable('fitladder',
  files('cli/arguments.c', 'cli/colour.c', 'cli/help.c', 'cli/main.c', 'cli/manual.c', 'cli/progress.c'),
  include_directories: public_headers, link_with: core, link_language: 'c',
  dependencies: dependency('glib-2.0', include_type: 'system'))

subdir('bench')
if get_option('tests')
  subdir('tests')
endif
