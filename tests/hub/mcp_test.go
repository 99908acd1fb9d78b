package hub_test

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/runtime/wire"
)

func TestClientsKeepTheirOwnPagesSettingsAndLifetimes(t *testing.T) {
	t.Parallel()
	origin, _ := site(t)
	first, second := sitetest.Start(t, "SITEHAND_DISABLED_TOOLS=browser_list"), sitetest.Start(t)
	firstPage, secondPage := first.Open(origin), second.Open(origin)

	second.Fail("browser_close", args{"pageId": firstPage}, fault.PageForeignSession)
	first.Fail("browser_list", nil, fault.Denied)
	lists := func(c *sitetest.Client) bool {
		return strings.Contains(string(c.Request("tools/list", args{}).Response()), `"name":"browser_list"`)
	}
	if lists(first) || !lists(second) {
		t.Error("browser_list is listed for the wrong client")
	}
	first.Close()
	mustMatch(t, second.Call("browser_navigate", args{"pageId": secondPage, "url": origin + "/other"}).Text, "Other")
}

func TestCallsSentTogetherRunInOrder(t *testing.T) {
	t.Parallel()
	origin, _ := site(t)
	c := sitetest.Start(t)
	// The steps rely on the current page, which the call before them opens.
	opening := c.Send("browser_open", args{"url": origin})
	first := c.Send("site_act", args{"steps": []args{{"op": "click", "selector": "#q"}}})
	page := opening.Wait().String("pageId")
	const typed = "abcdefghijklmnopqrstuvwxyz0123456789"
	for _, key := range typed {
		c.Send("browser_press", args{"pageId": page, "key": string(key)})
		c.Send("no_such_tool", nil)
	}
	value := c.Call("site_act", args{"steps": []args{{"op": "eval", "expression": "q.value"}}})
	if result := first.Wait(); result.Code != "" {
		t.Fatal(result.Text)
	}
	mustMatch(t, string(value.JSON), `"`+typed+`"`)
}

func TestStuckCallHoldsUpNoOtherPageAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	origin, reached := site(t)
	c := sitetest.Start(t)
	stuck, free := c.Open(origin), c.Open(origin)
	hanging := c.Send("browser_navigate", args{"pageId": stuck, "url": origin + "/hang"})
	<-reached
	queued := c.Send("browser_navigate", args{"pageId": stuck, "url": origin + "/other"})
	c.Call("browser_navigate", args{"pageId": free, "url": origin + "/other"})
	hanging.Cancel()
	mustMatch(t, queued.Wait().Text, "^Navigated.*Other")
	if c.Close(); hanging.Answered() {
		t.Errorf("the cancelled call was answered: %s", hanging.Wait().Text)
	}
}

func TestConversationsShareAConnectionAndNothingElse(t *testing.T) {
	t.Parallel()
	origin, _ := site(t)
	c := sitetest.Start(t)
	in := func(conversation string) args {
		return args{wire.MetaSession: conversation, wire.MetaWorkspace: filepath.Join(c.Workspace, conversation)}
	}
	call := func(conversation, tool string, arguments args) sitetest.Result {
		return c.Request("tools/call", args{"name": tool, "arguments": arguments, "_meta": in(conversation)}).Wait()
	}
	page := args{"pageId": call("a", "browser_open", args{"url": origin}).String("pageId")}
	mustMatch(t, call("b", "browser_close", page).Text, "^PAGE_FOREIGN_SESSION")
	if shot := call("a", "browser_screenshot", page).String("path"); !strings.HasPrefix(shot, filepath.Join(c.Workspace, "a", "captures")) {
		t.Errorf("the shot is at %s", shot)
	}
	c.Request(wire.MethodEndSession, args{"_meta": in("a")}).Response()
	mustMatch(t, call("a", "browser_close", page).Text, "^PAGE_NOT_FOUND")
}

func TestSDKClientGetsTextFirstAndItsRootAsWorkspace(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2025-06-18", wire.StatelessVersion} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			origin, _ := site(t)
			shell := sitetest.NewShell(t, "SITEHAND_STRUCTURED=")
			root := filepath.Join(shell.Workspace, "my 项目")
			client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
			client.AddRoots(&mcp.Root{URI: "https://example.test/"}, &mcp.Root{URI: (&url.URL{Scheme: "file", Path: root}).String()})
			session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: shell.Command("mcp")},
				&mcp.ClientSessionOptions{ProtocolVersion: version})
			must(t, err)
			defer session.Close()

			list, err := session.ListTools(t.Context(), nil)
			must(t, err)
			if tool := list.Tools[0]; tool.Description == "" || tool.InputSchema.(map[string]any)["additionalProperties"] != false {
				t.Errorf("listed %+v", tool)
			}
			call := func(tool string, arguments args) string {
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
				must(t, err)
				if result.IsError || result.StructuredContent != nil {
					t.Fatalf("%s gave %+v", tool, result.Content[0])
				}
				return result.Content[0].(*mcp.TextContent).Text
			}
			call("browser_open", args{"url": origin})
			if text := call("site_shot", nil); !strings.Contains(text, filepath.Join(root, "captures")) {
				t.Errorf("the shot is outside %s: %s", root, text)
			}
		})
	}
}

func TestABatchIsAnsweredAsOne(t *testing.T) {
	t.Parallel()
	shell := sitetest.NewShell(t)
	command := shell.Command("mcp")
	command.Stdin = strings.NewReader(strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{}}}`,
		`[{"jsonrpc":"2.0","method":"notifications/initialized"}]`,
		`[{"jsonrpc":"2.0","id":2,"method":"ping"}, {"jsonrpc":"2.0","id":"3","method":"ping"}]`,
		`[]`,
	}, "\n"))
	answers := mustExit(t, 0, shell.Run(command))
	mustMatch(t, answers, `(?m)^\[\{"jsonrpc":"2.0","id":(2|"3"),"result":\{\}\},\{"jsonrpc":"2.0","id":(2|"3"),"result":\{\}\}\]$`)
	mustMatch(t, answers, `"id":null,"error"`)
	if lines := strings.Count(strings.TrimSpace(answers), "\n") + 1; lines != 3 {
		t.Errorf("want three lines:\n%s", answers)
	}
}

func TestPipedMessagesAreAnsweredDespiteBadOnes(t *testing.T) {
	t.Parallel()
	shell := sitetest.NewShell(t)
	command := shell.Command("mcp")
	command.Stdin = strings.NewReader("\uFEFF" + strings.Join([]string{
		`{"jsonrpc":"2.0","id":"first","method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{}}}`,
		`not JSON`,
		`{"id":2,"method":"ping"}`,
		`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":5}}`,
		fmt.Sprintf(`{"jsonrpc":"2.0","id":4,"method":"ping","params":{"x":"%s"}}`, strings.Repeat("x", wire.MaxRequestBytes)),
		`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"browser_opne"}}`,
	}, "\r\n"))
	answers := mustExit(t, 0, shell.Run(command))
	for _, pattern := range []string{
		`"id":"first","result":.*"protocolVersion":"2024-11-05"`,
		`"id":null,"error":\{"code":-32700`,
		`"id":2,"error":\{"code":-32600`,
		`"id":3,"error":\{"code":-32602`,
		`"id":4,"error":.*LIMIT: a message is longer than 32 MiB`,
		`"id":5,"result":.*INVALID_ARGUMENT: .* Did you mean browser_open\?.*"isError":true`,
	} {
		mustMatch(t, answers, pattern)
	}
}
