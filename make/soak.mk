# `make test` runs the same tests with fewer calls and rounds.

.PHONY: soak

soak: test-deps
	go test -count=1 -timeout 60m -v ./tests/soak -calls 100000 -rounds 10
