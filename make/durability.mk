# make durability DURABILITYFLAGS='-pages saved-pages'; docs/selectors.md has the method.

DURABILITYFLAGS ?=

.PHONY: durability

durability: browser bench-node
	@$(BENCH_PATH) go run ./cmd/bench/durability $(DURABILITYFLAGS)
