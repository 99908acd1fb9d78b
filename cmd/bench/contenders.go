package main

import (
	"runtime"
	"strings"
)

// A product is a column of the table. Its cell is the best that any of its contenders did.
type product string

const (
	ours              product = "sitehand"
	playwrightProduct product = "Playwright"
	devtoolsProduct   product = "Chrome DevTools"
	agentProduct      product = "agent-browser"
	bareCDP           product = "Bare CDP"
)

var peerProducts = []product{playwrightProduct, devtoolsProduct, agentProduct}

// A contender is one way to drive a browser. Its strings are templates: see session.expand.
type contender struct {
	name    string
	product product
	program []string
	env     []string
	// serve holds the arguments that start an MCP server. A command-line contender has none.
	serve []string
	// stop holds the arguments that end whatever outlives the program.
	stop []string
}

func (c *contender) String() string { return c.name }

var (
	sitehandEnv = []string{
		"SITEHAND_HOME=$dir/home", "SITEHAND_WORKSPACE=$dir/work", "SITEHAND_EXECUTABLE=$browser",
		"SITEHAND_BROWSER=launched", "SITEHAND_HEADLESS=1", "SITEHAND_PORT=0",
	}
	sitehand = &contender{
		name: "sitehand", product: ours, program: []string{"$sitehand"}, env: sitehandEnv,
		serve: []string{"mcp"}, stop: []string{"stop"},
	}
	sitehandCLI = &contender{
		name: "sitehand-cli", product: ours, program: []string{"$sitehand"}, env: sitehandEnv, stop: []string{"stop"},
	}

	playwrightEnv = []string{"NO_UPDATE_NOTIFIER=1"}
	playwright    = &contender{
		name: "playwright", product: playwrightProduct, env: playwrightEnv,
		program: []string{"node", "$peers/.bin/playwright-mcp"},
		serve: strings.Fields(`--headless --isolated --executable-path $browser --viewport-size 1280x720
			--snapshot-mode none --timeout-settle 0 --codegen none --no-webmcp`),
	}
	playwrightCLI = &contender{
		name: "playwright-cli", product: playwrightProduct, env: playwrightEnv,
		program: []string{"node", "$peers/.bin/playwright-cli", "-s=$id"}, stop: []string{"close"},
	}

	devtoolsEnv = []string{
		"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1",
		"CHROME_DEVTOOLS_MCP_SESSION_ID=$id",
	}
	devtoolsFlags = "--headless --isolated --executablePath $browser --no-usage-statistics --no-performance-crux"
	devtools      = &contender{
		name: "devtools", product: devtoolsProduct, env: devtoolsEnv,
		program: []string{"node", "$peers/.bin/chrome-devtools-mcp"},
		serve:   strings.Fields(devtoolsFlags + " --viewport 1280x720"),
	}
	// The slim mode has only three tools, but they skip the waits of the full set.
	devtoolsSlim = &contender{
		name: "devtools-slim", product: devtoolsProduct, env: devtoolsEnv, program: devtools.program,
		serve: strings.Fields(devtoolsFlags + " --viewport 1280x720 --slim"),
	}
	devtoolsCLI = &contender{
		name: "devtools-cli", product: devtoolsProduct, env: devtoolsEnv,
		program: []string{"node", "$peers/.bin/chrome-devtools"}, stop: []string{"stop"},
	}

	agentEnv = []string{
		"AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_EXECUTABLE_PATH=$browser",
		"AGENT_BROWSER_SESSION=$id", "AGENT_BROWSER_SOCKET_DIR=$dir", "AGENT_BROWSER_SCREENSHOT_DIR=$dir",
	}
	// The native program, because its Node launcher would cost more than most calls do.
	agentProgram = []string{"$peers/agent-browser/bin/agent-browser-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)}
	agent        = &contender{
		name: "agent-browser", product: agentProduct, program: agentProgram, env: agentEnv,
		serve: []string{"mcp", "--tools", "core,network"}, stop: []string{"close"},
	}
	agentCLI = &contender{
		name: "agent-browser-cli", product: agentProduct, program: agentProgram, env: agentEnv, stop: []string{"close"},
	}

	floor = &contender{name: "floor", product: bareCDP}
)

// The line-ups from which an operation chooses.
var (
	servers      = []*contender{sitehand, playwright, devtools, agent}
	everyServer  = []*contender{sitehand, playwright, devtools, devtoolsSlim, agent, floor}
	withFloor    = []*contender{sitehand, playwright, devtools, agent, floor}
	commandLines = []*contender{sitehandCLI, playwrightCLI, devtoolsCLI, agentCLI}
	onlyOurs     = []*contender{sitehand}
	interfaces   = []*contender{sitehand, sitehandCLI, sitehandExtension, sitehandDSH}
)
