FORMATS := tests/traffic/formats

.PHONY: test-formats

test-extra: test-formats

# A bundle's openapi.json, api.d.ts and network.har, as other people's tools read them.
test-formats: test-deps node_modules/.package-lock.json $(FORMATS)/node_modules/.package-lock.json
	go test -tags formats -run IndependentReaders $(GOTESTFLAGS) ./tests/traffic

$(FORMATS)/node_modules/.package-lock.json: $(FORMATS)/package-lock.json
	cd $(FORMATS) && npm ci --ignore-scripts --no-audit --no-fund
