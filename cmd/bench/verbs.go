package main

import (
	"context"
	"os"
	"regexp"
	"strings"
)

// A verb says how each contender does one thing.
type verb map[*contender]recipe

// open loads the first page of a session, at the URL $1.
var open = verb{
	sitehand:      keepingPageID(tool("browser_open", args{"url": "$1"})),
	playwright:    navigate[playwright],
	devtools:      navigate[devtools],
	devtoolsSlim:  navigate[devtoolsSlim],
	agent:         navigate[agent],
	floor:         sequence(floorLaunch, floorNavigate),
	sitehandCLI:   keepingPageID(command("call", "browser_open", "url=$1")),
	playwrightCLI: sequence(configurePlaywrightCLI, command("open", "$1", "--config", "$dir/playwright.json")),
	devtoolsCLI:   sequence(command(strings.Fields("start "+devtoolsFlags)...), navigate[devtoolsCLI]),
	agentCLI:      navigate[agentCLI],
}

// navigate loads the URL $1.
var navigate = verb{
	sitehand:      tool("browser_navigate", args{"pageId": "$page", "url": "$1"}),
	playwright:    tool("browser_navigate", args{"url": "$1"}),
	devtools:      tool("navigate_page", args{"pageId": 1, "url": "$1"}),
	devtoolsSlim:  tool("navigate", args{"url": "$1"}),
	agent:         tool("agent_browser_open", args{"url": "$1"}),
	floor:         floorNavigate,
	sitehandCLI:   command("call", "browser_navigate", "url=$1"),
	playwrightCLI: command("goto", "$1"),
	devtoolsCLI:   command("navigate_page", "1", "--url", "$1"),
	agentCLI:      command("open", "$1"),
}

// snapshot reads the whole page. For the floor that is its visible text.
var snapshot = verb{
	sitehand:      tool("browser_snapshot", args{"pageId": "$page", "maxChars": 10_000_000}),
	playwright:    tool("browser_snapshot", args{}),
	devtools:      tool("take_snapshot", args{"pageId": 1}),
	agent:         tool("agent_browser_snapshot", args{"interactive": false, "compact": true}),
	floor:         floorText,
	sitehandCLI:   command("call", "browser_snapshot", "maxChars=10000000"),
	playwrightCLI: command("snapshot"),
	devtoolsCLI:   command("take_snapshot", "1"),
	agentCLI:      command("snapshot", "-c"),
}

// evaluate runs the expression $1 in the page.
var evaluate = verb{
	sitehand:      tool("browser_run_code", args{"pageId": "$page", "code": "return await page.evaluate(() => $1)"}),
	playwright:    tool("browser_evaluate", args{"function": "() => $1"}),
	devtools:      tool("evaluate_script", args{"pageId": 1, "function": "() => $1", "waitForStableDom": false}),
	devtoolsSlim:  tool("evaluate", args{"script": "$1"}),
	agent:         tool("agent_browser_eval", args{"script": "$1"}),
	floor:         floorEvaluate,
	sitehandCLI:   command("call", "browser_run_code", "code=return await page.evaluate(() => $1)"),
	playwrightCLI: command("--raw", "eval", "() => $1"),
	devtoolsCLI:   command("evaluate_script", "() => $1", "--pageId", "1", "--waitForStableDom=false"),
	agentCLI:      command("eval", "$1"),
}

// click clicks the ref $1.
var click = verb{
	sitehand:      tool("browser_click", args{"pageId": "$page", "ref": "$1"}),
	playwright:    tool("browser_click", args{"target": "$1"}),
	devtools:      tool("click", args{"pageId": 1, "uid": "$1"}),
	agent:         tool("agent_browser_click", args{"selector": "@$1"}),
	floor:         floorClick,
	sitehandCLI:   command("call", "browser_click", "ref=$1"),
	playwrightCLI: command("click", "$1"),
	devtoolsCLI:   command("click", "1", "$1"),
	agentCLI:      command("click", "@$1"),
}

// fill replaces the text of the ref $1 with $2.
var fill = verb{
	sitehand:      tool("browser_fill", args{"pageId": "$page", "ref": "$1", "text": "$2"}),
	playwright:    tool("browser_type", args{"target": "$1", "text": "$2"}),
	devtools:      tool("fill", args{"pageId": 1, "uid": "$1", "value": "$2"}),
	agent:         tool("agent_browser_fill", args{"selector": "@$1", "text": "$2"}),
	floor:         floorFill,
	sitehandCLI:   command("call", "browser_fill", "ref=$1", "text=$2"),
	playwrightCLI: command("fill", "$1", "$2"),
	devtoolsCLI:   command("fill", "1", "$1", "$2"),
	agentCLI:      command("fill", "@$1", "$2"),
}

// press presses the letter key $1.
var press = verb{
	sitehand:    tool("browser_press", args{"pageId": "$page", "key": "$1"}),
	playwright:  tool("browser_press_key", args{"key": "$1"}),
	devtools:    tool("press_key", args{"pageId": 1, "key": "$1"}),
	agent:       tool("agent_browser_press", args{"key": "$1"}),
	floor:       floorPress,
	sitehandCLI: command("call", "browser_press", "key=$1"),
}

// screenshot takes a picture of the viewport.
var screenshot = verb{
	sitehand:     tool("browser_screenshot", args{"pageId": "$page"}),
	playwright:   tool("browser_take_screenshot", args{}),
	devtools:     tool("take_screenshot", args{"pageId": 1}),
	devtoolsSlim: tool("screenshot", args{}),
	agent:        tool("agent_browser_screenshot", args{}),
	floor:        floorScreenshot,
	sitehandCLI:  command("call", "browser_screenshot"),
}

var pageIDPattern = regexp.MustCompile(`dshpg-\w+-\w+`)

func keepingPageID(opening recipe) recipe {
	return func(ctx context.Context, s *session, inputs []string) (reply, error) {
		opened, err := opening(ctx, s, inputs)
		s.vars["page"] = pageIDPattern.FindString(opened.text)
		return opened, err
	}
}

func configurePlaywrightCLI(_ context.Context, s *session, _ []string) (reply, error) {
	const config = `{"timeouts": {"settle": 0}, "codegen": "none", "snapshot": {"mode": "none"}, "browser":
		{"browserName": "chromium", "isolated": true, "launchOptions": {"executablePath": "$browser", "headless": true}}}`
	return reply{}, os.WriteFile(s.expand("$dir/playwright.json"), []byte(s.expand(config)), 0o600)
}
