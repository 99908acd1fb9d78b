SELENIUM := .cache/selenium/selenium-server-4.20.0.jar

.PHONY: test-grid screen

test-deps: screen
test-extra: test-grid

# For the tests that open a window.
screen:
	@[ "$$(uname)" != Linux ] || make/install.sh Xvfb xvfb

test-grid: test-deps $(SELENIUM)
	@make/install.sh chromedriver chromium-driver
	@make/install.sh java default-jre-headless
	go test -tags grid $(GOTESTFLAGS) ./tests/grid

# Only the jar is needed, and none of the package's own dependencies.
$(SELENIUM):
	mkdir -p $(@D)
	cd $(@D) && tar -xzf "$$(npm pack --silent @nightwatch/selenium-server@4.20.0)" --strip-components=2 package/lib/$(@F)
