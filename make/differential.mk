DIFFERENTIAL := tests/differential

.PHONY: test-differential

test-extra: test-differential

# The same bodies in `page` and in the real playwright-core.
test-differential: test-deps $(DIFFERENTIAL)/node_modules/.package-lock.json
	go test -tags differential -timeout 15m $(GOTESTFLAGS) ./$(DIFFERENTIAL)

$(DIFFERENTIAL)/node_modules/.package-lock.json: $(DIFFERENTIAL)/package-lock.json
	cd $(DIFFERENTIAL) && npm ci --ignore-scripts --no-audit --no-fund
