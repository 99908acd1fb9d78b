DSH := tests/dsh/install
PNPM_VERSION := 10.34.9
PNPM := $(CURDIR)/.cache/pnpm/node_modules/.bin
DSH_PATH = PATH="$(CURDIR)/$(DSH)/node_modules/.bin:$(PNPM):$(BENCH_NODE)/bin:$$PATH"

.PHONY: test-dsh bench-dsh

test-extra: test-dsh

# The plugin in a real DeepSeek Harness, with a scripted model.
test-dsh: test-deps $(DSH)/node_modules/.modules.yaml | bench-node $(PNPM)/pnpm
	$(DSH_PATH) go test -tags dsh -count 1 $(GOTESTFLAGS) ./tests/dsh

bench: $(DSH)/node_modules/.modules.yaml

bench-dsh: test-deps $(DSH)/node_modules/.modules.yaml | bench-node $(PNPM)/pnpm
	$(DSH_PATH) go test -tags dsh -run '^$$' -bench . -benchtime 5x ./tests/dsh

$(PNPM)/pnpm: | bench-node
	$(DSH_PATH) npm install --prefix .cache/pnpm --no-audit --no-fund pnpm@$(PNPM_VERSION)

$(DSH)/node_modules/.modules.yaml: $(DSH)/pnpm-lock.yaml | $(PNPM)/pnpm
	cd $(DSH) && $(DSH_PATH) pnpm install --frozen-lockfile --ignore-scripts --reporter silent
	touch $@
