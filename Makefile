# A thin front for Meson. Every target first installs the packages that it lacks.
BUILD ?= build
MESON_OPTIONS ?=
# Debian's pytest belongs to Debian's Python, whichever one is first on the PATH.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

.PHONY: all demo test browser sanitize lint bench accuracy clean

all:
	@scripts/setup build
	@test -f $(BUILD)/build.ninja || meson setup $(BUILD) $(MESON_OPTIONS)
	ninja -C $(BUILD) fitladder

demo: all
	$(BUILD)/fitladder check examples/synthetic/houses.csv --target price --model tree:depth=20

test: all
	@scripts/setup test
	meson configure $(BUILD) -Dtests=true $(MESON_OPTIONS)
	ninja -C $(BUILD)
	$(BUILD)/tests/unit-tests
	FITLADDER=$(BUILD)/fitladder $(PYTHON) -m pytest tests/cli $(PYTEST_OPTIONS)

# Opens reports in headless Chromium.
browser: all
	@scripts/setup browser
	FITLADDER=$(BUILD)/fitladder $(PYTHON) -m pytest tests/browser

# Without abort_on_error, a leak in a Criterion test would still exit 0.
sanitize:
	ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1:print_stacktrace=1 \
	    $(MAKE) test BUILD=build-sanitize PYTEST_OPTIONS='-m "not statistical"' \
	    MESON_OPTIONS='-Db_sanitize=address,undefined -Dbuildtype=debugoptimized $(MESON_OPTIONS)'

lint: all
	@scripts/setup test lint
	meson configure $(BUILD) -Dtests=true
	scripts/lint $(BUILD)

# BENCH=boost times only that ladder.
bench: all
	@scripts/setup bench
	@scripts/venv $(BUILD)/bench-venv bench/requirements.txt
	ninja -C $(BUILD) bench/time-ladder
	$(BUILD)/bench-venv/bin/python bench/speed.py $(BUILD) $(BENCH)

accuracy: all
	$(PYTHON) bench/accuracy.py $(BUILD)/fitladder
	$(PYTHON) bench/logs.py $(BUILD)/fitladder

clean:
	rm -rf build build-*
