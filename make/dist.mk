PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: dist test-install

dist:
	make/dist.sh dist $(PLATFORMS)

test-extra: test-install

# The binary from an archive, and one from `go install`, each away from the checkout.
test-install: test-deps
	go test -tags install -count=1 -run Installed $(GOTESTFLAGS) ./tests/manual
