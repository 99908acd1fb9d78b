package hub

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/runtime/registry"
	"github.com/sitehand/sitehand/runtime/wire"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// connect runs a hub in this process, and returns it with a connection on which MCP can begin.
func connect(t testing.TB) (*Hub, *mcp.IOTransport, *wire.Stream) {
	var hub *Hub
	before := services
	addService(func(h *Hub) func() { hub = h; return func() {} })
	defer func() { services = before }()

	home := t.TempDir()
	ready, ended := make(chan struct{}), make(chan error, 1)
	go func() { ended <- Run(t.Context(), home, nil, func() { close(ready) }) }()
	select {
	case err := <-ended:
		t.Fatal(err)
	case <-ready:
	}
	t.Cleanup(func() { must(t, <-ended) })

	socket, err := wire.Dial(home)
	must(t, err)
	t.Cleanup(func() { socket.Close() })
	stream := wire.NewStream(socket, socket, wire.Unlimited)
	chosen := settings.Defaults()
	chosen.Workspace, chosen.Env, chosen.Executable, chosen.Headless = t.TempDir(), os.Environ(), browsertest.Executable(), new(true)
	must(t, stream.Write(wire.Hello{Settings: chosen, WorkspaceChosen: true}))
	must(t, stream.Read(&wire.Welcome{}))
	return hub, &mcp.IOTransport{Reader: socket, Writer: socket}, stream
}

func TestClientsHearOfANewTool(t *testing.T) {
	for _, version := range []string{"2025-11-25", wire.StatelessVersion} {
		t.Run(version, func(t *testing.T) {
			hub, transport, _ := connect(t)
			changed := make(chan struct{}, 1)
			client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
				ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
			})
			session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
			must(t, err)
			_, err = session.ListTools(t.Context(), nil)
			must(t, err)

			const source = `export default {name: "greet", description: "Greets.", input: {type: "object"}, run() {}, text: () => "Hello."};`
			tool, err := registry.Load(fstest.MapFS{"greet.js": {Data: []byte(source)}}, "greet.js")
			must(t, err)
			must(t, hub.tools.Add(tool))
			select {
			case <-changed:
			case <-time.After(time.Minute):
				t.Fatal("the client was not told")
			}
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "greet"})
			must(t, err)
			if text := result.Content[0].(*mcp.TextContent).Text; text != "Hello." {
				t.Errorf("got %q", text)
			}
		})
	}
}

func TestShellSessionEndsAfterHalfAnHourUnused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host := hostapi.NewHost(t.TempDir())
		var shells shellSessions
		use := func(lasting, thenUnused time.Duration) *hostapi.Session {
			session, done := shells.use(host, "name", settings.Defaults())
			time.Sleep(lasting)
			done()
			time.Sleep(thenUnused)
			return session
		}
		first := use(time.Hour, 29*time.Minute)
		if use(0, 31*time.Minute) != first {
			t.Error("the session ended during a call, or too soon after it")
		}
		if use(0, time.Hour) == first {
			t.Error("the session did not end")
		}
	})
}

// BenchmarkCall is the hub's share of a call, for profiling.
func BenchmarkCall(b *testing.B) {
	_, _, stream := connect(b)
	exchange := func(method, params string) []byte {
		must(b, stream.WriteLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)))
		line, err := stream.ReadLine()
		if err != nil || bytes.Contains(line, []byte(`rror":`)) {
			b.Fatalf("%s %v", line, err)
		}
		return line
	}
	exchange("initialize", `{"protocolVersion":"2025-11-25","capabilities":{}}`)
	origin := browsertest.Serve(b, map[string]string{"/": strings.Repeat(`<p><a href="/">Tea</a> <button>Buy</button>`, 10)})
	page := regexp.MustCompile(`dshpg-[\w-]+`).Find(exchange(methodCallTool, `{"name":"browser_open","arguments":{"url":"`+origin+`"}}`))
	for tool, args := range map[string]string{"browser_list": `{}`, "browser_snapshot": `{"pageId":"` + string(page) + `"}`} {
		b.Run(tool, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				exchange(methodCallTool, `{"name":"`+tool+`","arguments":`+args+`}`)
			}
		})
	}
}
