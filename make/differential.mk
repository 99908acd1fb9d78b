# tests/differential compares `page` with the real playwright-core.

test-deps: tests/differential/node_modules/.package-lock.json

tests/differential/node_modules/.package-lock.json: tests/differential/package-lock.json
	cd tests/differential && npm ci --ignore-scripts --no-audit --no-fund
