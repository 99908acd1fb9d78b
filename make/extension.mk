.PHONY: test-extension

# The tools' own tests again, in a full browser and through the real extension.
TOOL_TESTS := acting capture pageapi scripts seeing selectors traffic

test-all: test-extension

test-extension: test-deps
	SITEHAND_TEST_BROWSER=extension go test -timeout 15m $(addprefix ./tests/,$(TOOL_TESTS))
