# `make test` runs the same tests with fewer calls and rounds.

.PHONY: soak

soak: test-deps
	go test -tags soak -count=1 -timeout 90m -v ./tests/soak -calls 100000 -rounds 10
