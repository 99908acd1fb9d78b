# make bench BENCHFLAGS='-operations click -rounds 3'; docs/benchmarks.md lists the flags.

BENCHFLAGS ?=
PEERS := cmd/bench/peers
# The peers are measured on Node 24. Where PATH has an older one, conda-forge's is put here.
BENCH_NODE := $(CURDIR)/.cache/node24
BENCH_PATH = PATH="$(BENCH_NODE)/bin:$$PATH"

.PHONY: bench bench-node

bench: build browser bench-node $(PEERS)/node_modules/.package-lock.json
	go build -o bin/ ./cmd/bench
	@$(DSH_PATH) bin/bench $(BENCHFLAGS)

bench-node:
	@$(BENCH_PATH) node -e 'process.exit(parseInt(process.versions.node) >= 24 ? 0 : 1)' 2>/dev/null || \
		micromamba create -q -y -p "$(BENCH_NODE)" -c conda-forge nodejs=24 || \
		{ echo "The benchmark needs Node 24 or newer on PATH, or micromamba to fetch it." >&2; exit 1; }

# With install scripts off, agent-browser's programs lack their execute bit.
$(PEERS)/node_modules/.package-lock.json: $(PEERS)/package-lock.json | bench-node
	cd $(PEERS) && $(BENCH_PATH) npm ci --ignore-scripts --no-audit --no-fund
	chmod +x $(PEERS)/node_modules/agent-browser/bin/agent-browser-linux-*
