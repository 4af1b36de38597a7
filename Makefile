GOLANGCI_LINT = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
BROWSER = $(or $(SEAWALL_BROWSER),$(shell command -v chromium || command -v chromium-browser || command -v google-chrome))

.PHONY: build demo test fixtures lint generate fuzz soak bench dist release-check

build:
	CGO_ENABLED=0 go build -o bin/seawall ./cmd/seawall

demo: build
	@scripts/need.sh browser
	bin/seawall demo

# One package at a time: browsers that starve each other make for slow and noisy tests.
test: fixtures
	go test -race -p 1 -timeout 20m $(TESTFLAGS) ./...

fixtures:
	@scripts/need.sh browser npm xvfb cc ps
	cd internal/e2e/jobs/testdata/app && npm ci --no-audit --no-fund && npm run build
	cd internal/e2e/serve/testdata/client && npm ci --no-audit --no-fund

lint:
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
