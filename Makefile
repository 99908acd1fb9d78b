# Files in make/ add targets, and prerequisites to `test-deps` and `test-extra`.

GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
GOTESTFLAGS ?=
NODE_BIN := node_modules/.bin

.PHONY: build browser test-deps test test-extra test-all lint lint-go lint-js golangci-lint-version format generate check-generated cross

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/sitehand

browser: build
	@bin/sitehand doctor --only browser --profile tests >/dev/null || make/install-browser.sh

test-deps: browser

test: test-deps
	go test -timeout 15m $(GOTESTFLAGS) ./...

# What needs more than Go and a browser.
test-extra:

test-all: test test-extra

lint: lint-go lint-js

# A cache shared with another checkout gives findings at that one's paths, where their nolint comments may be gone.
lint-go:
	GOLANGCI_LINT_CACHE="$(CURDIR)/.cache/golangci-lint" $(GOLANGCI_LINT) run

golangci-lint-version:
	@echo $(GOLANGCI_LINT_VERSION)

lint-js: node_modules/.package-lock.json
	$(NODE_BIN)/biome check --error-on-warnings
	$(NODE_BIN)/tsc -p scripts/tsconfig.page.json
	$(NODE_BIN)/tsc -p scripts/tsconfig.goja.json
	$(NODE_BIN)/tsc -p tsconfig.json

format: node_modules/.package-lock.json
	go fmt ./...
	$(NODE_BIN)/biome check --write

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

generate:
	go generate ./...

check-generated: generate
	git diff --exit-code --stat

cross:
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -trimpath -o dist/windows-amd64/ ./cmd/sitehand
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -trimpath -o dist/darwin-arm64/ ./cmd/sitehand

include $(wildcard make/*.mk)
