package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sitehand/sitehand/runtime/plugins"
)

// textTool does the work of site_text, as a plugin.
const textTool = `export default {
  name: %q, description: "Read the visible text of a page.", hints: { readOnly: true },
  input: { type: "object", properties: { pageId: { type: "string" }, maxChars: { type: "number", default: 8000 } } },
  run: (args) => host.call("page.text", args),
  text: ({ text }) => text,
};`

var (
	// addTextTool adds a plugin whose tool has the name $1.
	addTextTool = verb{sitehand: sequence(writeTextTool, command("plugin", "add", "$1"))}
	builtInText = verb{sitehand: tool("site_text", args{"pageId": "$page"})}
	pluginText  = verb{sitehand: tool("text_0", args{"pageId": "$page"})}
)

func writeTextTool(_ context.Context, s *session, inputs []string) (reply, error) {
	const manifest = `{"name": %q, "version": "1", "abi": 1, "provides": {"tools": ["tool.js"]}, "grants": {"sites": ["127.0.0.1", "localhost"]}}`
	return reply{}, plugins.WriteFiles(s.expand("$dir/work/$1", inputs...), map[string][]byte{
		plugins.ManifestFile: fmt.Appendf(nil, manifest, inputs[0]),
		"tool.js":            fmt.Appendf(nil, textTool, inputs[0]),
	})
}

func init() {
	register(func(r *rig) []operation {
		bare := operation{
			name: "start to first reply", unit: milliseconds, contenders: []*contender{sitehand}, rounds: 9, alone: true,
			sample: func(t *trial) float64 { return timeStartWithPlugins(t, 0) },
		}
		loaded := bare
		loaded.name, loaded.target = "start to first reply, with 20 plugins", comparedTo(bare.name, 1.1)
		loaded.sample = func(t *trial) float64 { return timeStartWithPlugins(t, 20) }
		return []operation{bare, loaded, {
			name: "a plugin's tool, above a built-in one", unit: milliseconds, contenders: bare.contenders,
			target: atMost(0.5, milliseconds), rounds: 5, alone: true, page: r.site.form.url, sample: timePluginOverhead,
		}}
	})
}

// timeStartWithPlugins runs from starting `sitehand mcp` with no hub to the answer of a tool that needs no browser.
func timeStartWithPlugins(t *trial, count int) float64 {
	for i := range count {
		t.do(addTextTool, fmt.Sprint("text_", i))
	}
	list := verb{sitehand: tool("browser_list", args{})}
	t.do(list)
	t.disconnect()
	t.server = nil
	_, err := command("stop")(t.ctx, t.session, nil)
	t.check(err)
	_, elapsed := t.time(list)
	if t.err == nil && count > 0 {
		_, err := pluginText[sitehand](t.ctx, t.session, nil)
		t.expectText(fmt.Sprint(err), "PAGE_NOT_FOUND") // so the hub knows the tool
	}
	return elapsed
}

// timePluginOverhead is the median difference of pairs of calls. An agent's calls come apart, and so do these.
func timePluginOverhead(t *trial) float64 {
	const pause = 10 * time.Millisecond
	t.do(addTextTool, "text_0")
	differences := make([]float64, 51)
	for i := range differences {
		time.Sleep(pause)
		_, builtIn := t.time(builtInText)
		time.Sleep(pause)
		got, plugin := t.time(pluginText)
		t.expectText(got.text, "Add a seat")
		differences[i] = plugin - builtIn
	}
	slices.Sort(differences)
	return differences[len(differences)/2]
}
