ASSEMBLYSCRIPT := examples/plugins/assemblyscript

.PHONY: test-plugins lint-plugins

test-extra: test-plugins
lint-js: lint-plugins

# The plugin in another language, and the types that a new tool is given.
test-plugins: test-deps node_modules/.package-lock.json $(ASSEMBLYSCRIPT)/node_modules/.package-lock.json
	cd $(ASSEMBLYSCRIPT) && npm run build
	go test -tags toolchains -count=1 -run Toolchain $(GOTESTFLAGS) ./tests/plugins

lint-plugins: node_modules/.package-lock.json
	$(NODE_BIN)/tsc -p examples/plugins

$(ASSEMBLYSCRIPT)/node_modules/.package-lock.json: $(ASSEMBLYSCRIPT)/package-lock.json
	cd $(ASSEMBLYSCRIPT) && npm ci --ignore-scripts --no-audit --no-fund
