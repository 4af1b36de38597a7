GOLANGCI_LINT = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
BROWSER = $(or $(SEAWALL_BROWSER),$(shell command -v chromium || command -v chromium-browser || command -v google-chrome))

APP = internal/e2e/jobs/testdata/app
CLIENT = internal/e2e/serve/testdata/client
JSLINT = scripts/jslint
# npm writes this file at the end of an install.
INSTALLED = node_modules/.package-lock.json

.PHONY: build demo test fixtures lint lint-js generate fuzz soak apps bench dist release-check

build:
	CGO_ENABLED=0 go build -o bin/seawall ./cmd/seawall

demo: build
	@scripts/need.sh browser
	bin/seawall demo

# One package at a time: browsers that starve each other make for slow and noisy tests.
test: fixtures
	@scripts/need.sh cc
	go test -race -p 1 -timeout 20m $(TESTFLAGS) ./...

fixtures: $(APP)/dist $(CLIENT)/$(INSTALLED)
	@scripts/need.sh browser npm xvfb ps

$(APP)/dist: $(APP)/$(INSTALLED) $(wildcard $(APP)/src/*)
	cd $(APP) && npm run build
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
	go vet ./...
	GOOS=windows go vet ./cmd/...
	GOOS=darwin go vet ./cmd/...
	go run $(GOLANGCI_LINT) run

# Rewrites docs/tools.md and the conformance replies, and adds what is new to the compatibility baseline.
generate:
	go test ./internal/toolsdoc ./internal/compat -update
	go test ./protocol -run Conformance -update

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

soak:
	go test ./internal/e2e/faults -run Soak -calls 5000 -v -timeout 30m

# Real applications, one at a time; see docs/real-apps.md. APP picks one, LEVEL one firewall level, and SEAWALL another binary.
apps: build
	@scripts/need.sh browser npm
	SEAWALL_APPS_BINARY=$(abspath $(or $(SEAWALL),bin/seawall)) go test -tags apps -p 1 -count 1 -timeout 2h -v \
		-run '$(if $(APP),(?i)^Test$(subst -,,$(APP))$$)/$(LEVEL)' ./internal/e2e/apps/...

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
