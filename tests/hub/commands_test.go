package hub_test

import (
	"encoding/json"
	"net"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestCallsFromOneFolderShareASession(t *testing.T) {
	t.Parallel()
	origin, _ := site(t)
	shell, elsewhere := sitetest.NewShell(t), sitetest.NewShell(t)
	var opened struct{ PageID, URL string }
	must(t, json.Unmarshal([]byte(mustExit(t, 0, shell.CLI("call", "browser_open", "url="+origin+"/?a=1&b=2@3", "--json"))), &opened))
	if opened.URL != origin+"/?a=1&b=2@3" {
		t.Errorf("opened %+v", opened)
	}

	shell.WriteFile("text.txt", "\uFEFF007 чай\r\n")
	mustExit(t, 0, shell.CLI("call", "browser_fill", `{"ref": "#q"}`, "text@text.txt", "submit=false"))
	piped := shell.Command("call", "site_act", "-")
	piped.Stdin = strings.NewReader(`{"steps": [{"op": "eval", "expression": "'[' + q.value + ']'"}]}`)
	mustMatch(t, mustExit(t, 0, shell.Run(piped)), `\[007 чай\]`)

	mustMatch(t, mustExit(t, 1, elsewhere.CLI("call", "browser_close")), "^PAGE_NOT_FOUND: this session has no page")
	mustMatch(t, mustExit(t, 1, elsewhere.CLI("call", "browser_close", "page-id="+opened.PageID)), "^PAGE_FOREIGN_SESSION")
	mustMatch(t, mustExit(t, 0, shell.CLI("call", "browser_close")), opened.PageID)

	mustExit(t, 0, shell.CLI("call", "browser_open", "url="+origin, "--session", "shared"))
	mustExit(t, 0, elsewhere.CLI("call", "browser_close", "--session", "shared"))
}

func TestBadUsageExitsWithTwo(t *testing.T) {
	t.Parallel()
	shell := sitetest.NewShell(t)
	for line, want := range map[string]string{
		"captrue":                               `(?s)unknown command.*capture`,
		"capture":                               "(?s).*sitehand capture --help",
		"call --nope":                           "unknown flag: --nope",
		"call browser_opne":                     `Did you mean browser_open\?`,
		"call browser_open":                     "url is missing",
		"call browser_open example.test":        "neither a JSON object nor key=value",
		"call browser_open {url:a}":             "If the shell took the quotes",
		"call browser_open @missing.json":       "missing.json: no such file",
		"call browser_open ulr=a":               `"ulr" is not one of its arguments`,
		"call browser_list --headless=possibly": `--headless cannot be "possibly"`,
		"mcp --port=-1":                         "from 0 to 65535",
		"doctor --only=browsr":                  `Did you mean browser\?`,
	} {
		output := shell.CLI(strings.Fields(line)...)
		mustMatch(t, mustExit(t, 2, output), `^INVALID_ARGUMENT: .*`+want)
		if output.Stdout != "" {
			t.Errorf("%s printed %q", line, output.Stdout)
		}
	}
	mustMatch(t, shell.CLI("call", "browser_open", "--json").Stdout, `"code": "INVALID_ARGUMENT"`)
}

func TestHelpComesFromTheTools(t *testing.T) {
	t.Parallel()
	shell := sitetest.NewShell(t)
	mustMatch(t, mustExit(t, 0, shell.CLI("--version")), `^sitehand \S+\n$`)
	mustMatch(t, mustExit(t, 0, shell.CLI("call", "--help")), "key@FILE")
	mustMatch(t, mustExit(t, 0, shell.CLI("call")), `browser_close +Close a page`)
	mustMatch(t, mustExit(t, 0, shell.CLI("call", "browser_open", "--help")), `url +string +Required`)
}

// deadAddress refuses connections. Its port is that of a connection's near end, so no other server can take it.
func deadAddress(t *testing.T) string {
	origin, _ := site(t)
	conn, err := net.Dial("tcp", strings.TrimPrefix(origin, "http://"))
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return "http://" + conn.LocalAddr().String()
}

func TestDoctorAndCallsNameWhatIsMissing(t *testing.T) {
	t.Parallel()
	mustMatch(t, mustExit(t, 0, sitetest.NewShell(t).CLI("doctor")), `ok +page +opened one in the launched browser`)
	for variable, want := range map[string]string{
		"SITEHAND_EXECUTABLE=/no/such/chrome": `/no/such/chrome.*SITEHAND_EXECUTABLE`,
		"SITEHAND_CDP=" + deadAddress(t):      `127\.0\.0\.1`,
	} {
		shell := sitetest.NewShell(t, variable)
		mustMatch(t, mustExit(t, 1, shell.CLI("call", "browser_open", "url=about:blank")), "^BROWSER_UNAVAILABLE: .*"+want)
		mustMatch(t, mustExit(t, 1, shell.CLI("doctor")), "FAIL .*"+want)
	}
	mustMatch(t, mustExit(t, 1, sitetest.NewShell(t, "SITEHAND_DISABLED_TOOLS=browser_clos").CLI("doctor", "--only=tools", "--json")),
		`(?s)"ok": false.*Did you mean browser_close\?`)
}
