GOLANGCI_LINT = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
BROWSER = $(or $(SEAWALL_BROWSER),$(shell command -v chromium || command -v chromium-browser || command -v google-chrome))

JOBS_APP = internal/e2e/jobs/testdata/app
CLIENT = internal/e2e/serve/testdata/client
EDITORS = internal/e2e/editors/testdata/libraries
JSLINT = scripts/jslint
# npm writes this file at the end of an install.
INSTALLED = node_modules/.package-lock.json

# The folder of every Go module.
MODULES = $(dir $(shell find . -name node_modules -prune -o -name go.mod -print))
# The packages whose goroutines share state. In the others the race detector costs much and has little to find.
CONCURRENT = ./protocol ./firewall ./internal/fault ./internal/vault ./internal/server/... ./internal/chrome/...
# Chromium's headless shell draws no window, and so needs a third of the CPU time. Without it, tests use the full browser.
ON_HEADLESS_SHELL = SEAWALL_TEST_BROWSER=$${SEAWALL_TEST_BROWSER-$$(command -v chromium-headless-shell)}

.PHONY: build demo test test-full test-extension mutation fixtures lint lint-js generate fuzz soak apps bench dist release-check

build:
	CGO_ENABLED=0 go build -o bin/seawall ./cmd/seawall

demo: build
	@scripts/need.sh browser
	bin/seawall demo

# The quick loop. Most browser tests wait as much as they work, so four run at once.
QUICK_TEST = $(ON_HEADLESS_SHELL) GORACE=atexit_sleep_ms=0 go test -parallel 4 -timeout 20m -skip '^TestSoak$$' $(TESTFLAGS)
test: fixtures
	@scripts/need.sh cc
	$(QUICK_TEST) -race $(CONCURRENT)
	$(QUICK_TEST) $$(go list ./... | grep -vxF "$$(go list $(CONCURRENT))")
	for module in $(filter-out ./,$(MODULES)); do (cd $$module && $(QUICK_TEST) ./...) || exit; done

# Every test under the race detector, on the browser that users have.
# One package at a time: browsers that starve each other make for slow and noisy tests.
test-full: fixtures
	@scripts/need.sh cc
	for module in $(MODULES); do (cd $$module && SEAWALL_TEST_BROWSER= go test -race -p 1 -count 1 -timeout 30m $(TESTFLAGS) ./...) || exit; done

# The suites that do not depend on where the browser comes from, in a Chromium that has the extension and no debugging port.
test-extension: fixtures
	SEAWALL_TEST_EXTENSION=1 go test -p 1 -parallel 3 -timeout 30m $(TESTFLAGS) $(addprefix ./internal/e2e/,leaks act editors pixels)

mutation:
	@scripts/need.sh browser
	$(ON_HEADLESS_SHELL) internal/e2e/leaks/mutate.sh

fixtures: $(JOBS_APP)/dist $(EDITORS)/dist $(CLIENT)/$(INSTALLED)
	@scripts/need.sh browser npm ocr poppler xvfb ps ssh driver proxy
	@scripts/need.sh headless-shell || echo "The tests will run without it, more slowly."

$(JOBS_APP)/dist: $(JOBS_APP)/$(INSTALLED) $(wildcard $(JOBS_APP)/src/*)
	cd $(JOBS_APP) && npm run build
	@touch $@

$(EDITORS)/dist: $(EDITORS)/$(INSTALLED) $(wildcard $(EDITORS)/src/*)
	cd $(EDITORS) && npm run build
	@touch $@

%/$(INSTALLED): %/package.json %/package-lock.json
	@scripts/need.sh npm
	cd $* && npm ci --no-audit --no-fund

# FILES narrows ESLint to some files; tsc always checks all of them.
lint-js: $(JSLINT)/$(INSTALLED)
	$(JSLINT)/node_modules/.bin/eslint --config $(JSLINT)/eslint.config.mjs --max-warnings 0 $(or $(FILES),.)
	$(JSLINT)/node_modules/.bin/tsc --project $(JSLINT)

lint: lint-js
	@! git ls-files '*.go' | xargs gofmt -l | grep .
	for module in $(MODULES); do (cd $$module && go vet -tags apps ./...) || exit; done
	GOOS=windows go vet ./cmd/...
	GOOS=darwin go vet ./cmd/...
	for module in $(MODULES); do (cd $$module && go run $(GOLANGCI_LINT) run --build-tags apps) || exit; done

# Rewrites docs/tools.md and the conformance replies, and adds what is new to the compatibility baseline.
generate:
	go test ./internal/toolsdoc ./internal/compat -update
	go test ./protocol -run Conformance -update

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

soak:
	go test ./internal/e2e/faults -run Soak -calls 5000 -v -timeout 30m

# Real applications, one at a time; see docs/real-apps.md. APP picks one, LEVEL one firewall level, and SEAWALL another binary.
APP_TESTS = $(if $(APP),(?i)^Test$(subst -,,$(APP))$$)
apps: build
	@case '$(LEVEL)' in ''|standard|strict) ;; *) echo 'LEVEL must be standard or strict' >&2; exit 2;; esac
	@go test -tags apps -list '$(or $(APP_TESTS),.)' ./internal/e2e/apps/... | grep '^Test' >/dev/null || \
		{ echo 'No test matches APP=$(APP); docs/real-apps.md lists the applications' >&2; exit 2; }
	@scripts/need.sh browser npm
	SEAWALL_APPS_BINARY=$(abspath $(or $(SEAWALL),bin/seawall)) go test -tags apps -p 1 -count 1 -timeout 2h -v \
		-run '$(APP_TESTS)/$(LEVEL)' ./internal/e2e/apps/...

bench: build
	@scripts/need.sh browser npm ps
	cd bench && npm install --no-audit --no-fund --no-package-lock --ignore-scripts
	node bench/run.mjs bin/seawall "$(BROWSER)" $(ROUNDS)

dist:
	@scripts/need.sh zip
	scripts/dist.sh

release-check:
	@scripts/need.sh browser
	scripts/release-check.sh
