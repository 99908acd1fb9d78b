.PHONY: demo

# The demo has a home of its own, so that stopping its hub leaves the user's alone.
demo: export SITEHAND_HOME := $(CURDIR)/.cache/demo
demo: build browser
	@go build -o bin/ ./cmd/demoshop
	@trap 'bin/sitehand stop >/dev/null' EXIT; \
		bin/demoshop bin/sitehand capture '{url}/login' --steps cmd/demoshop/steps.json
