# The everyday commands. CMakePresets.json and scripts/ do the work; see docs/development.md.

PREFIX ?= /usr/local
CPUS = x86_64 aarch64
JOBS ?= $(shell nproc 2>/dev/null || sysctl -n hw.ncpu)

build = cmake --preset $(1) --log-level=WARNING && cmake --build --preset $(1) --parallel $(JOBS)
# tests/schedule.cmake explains the number of slots.
check = ctest --preset $(1) --parallel $$((2 * $(JOBS) + 1))

.PHONY: all aarch64 demo install package brew test soak fuzz sanitize lint format bench check-data check-mac clean test-build
.NOTPARALLEL:

all:
	@scripts/packages check build
	$(call build,release)

aarch64:
	@scripts/unpack-arm64-libraries build/aarch64/sysroot
	@scripts/packages install build aarch64
	$(call build,aarch64)

demo:
	@scripts/packages install build
	$(call build,release) --target agent jloupe tool_on_demand
	@scripts/demo

# Under sudo, the build stays the user's: a file of root's in it would stop the next one.
as_owner = $(and $(SUDO_USER),$(shell find . -maxdepth 0 -user '$(SUDO_USER)'),sudo -u '$(SUDO_USER)')
install:
	$(as_owner) $(MAKE) --no-print-directory all JOBS=$(JOBS)
	cmake --install build --prefix "$(PREFIX)"
	@rm build/install_manifest.txt

package: $(filter aarch64,$(CPUS))
	@scripts/packages install build package
	$(call build,release)
	@scripts/package $(JOBS) $(CPUS)

brew:
	@scripts/brew-install

test_goal = $(if $(filter soak,$(MAKECMDGOALS)),soak,test)
test-build:
	@scripts/packages install build test aarch64
	@scripts/install-aarch64-jdks $(test_goal) & scripts/install-jdks $(test_goal) && wait $$!
	$(call build,test)

test soak: test-build
	$(if $(filter soak,$@),cmake --build --preset test --target aarch64-soak fleet)
	$(call check,$@) $(if $(ONLY),--tests-regex '$(ONLY)')
	@scripts/install-jdks $@ --name-missing

fuzz: test-build
	@scripts/packages install fuzz
	@scripts/fuzz $(JOBS) $(ONLY)

sanitize:
	@scripts/packages install build test
	$(call build,asan) && $(call check,asan)
	$(call build,tsan) && $(call check,tsan)

lint:
	@scripts/packages install build test lint aarch64
	$(call build,test) --target java_programs
	@scripts/lint $(JOBS)

format:
	@scripts/packages install lint
	@scripts/format

bench: test-build
	@scripts/packages install bench
	cmake --build --preset test --target fleet
	@scripts/bench $(ONLY)

check-data: all
	@tests/corpus/check "$(FOLDER)"

check-mac:
	@scripts/packages install build mac
	@tests/mac/check $(JOBS)

clean:
	rm -rf build
