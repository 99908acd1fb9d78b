package desktop

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProbeTellsTheFourStatesApart(t *testing.T) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"webSocketDebuggerUrl": "ws://localhost/devtools/browser/now"}`)
	}))
	defer app.Close()
	silent := httptest.NewUnstartedServer(nil)
	defer silent.Close()
	port := func(server *httptest.Server) string { return fmt.Sprint(server.Listener.Addr().(*net.TCPAddr).Port) }

	for name, c := range map[string]struct {
		record string
		want   Diagnosis
	}{
		"as written":               {port(app) + "\n/devtools/browser/now", Serving},
		"with a BOM and CRLF":      {"\ufeff" + port(app) + "\r\n/devtools/browser/now\r\n", Serving},
		"half written":             {port(app), Serving},
		"another browser's now":    {port(app) + "\n/devtools/browser/before", Stale},
		"held by a silent process": {port(silent) + "\n/devtools/browser/before", Stale},
		"free":                     {"FREE\n/devtools/browser/before", Absent},
		"empty":                    {"", NoRecord},
		"zero":                     {"0\n/devtools/browser/now", NoRecord},
		"too high":                 {"65536", NoRecord},
	} {
		file := filepath.Join(t.TempDir(), "DevToolsActivePort")
		gone := httptest.NewUnstartedServer(nil) // found only now, so that no other program has time to take its port
		gone.Close()
		if err := os.WriteFile(file, []byte(strings.Replace(c.record, "FREE", port(gone), 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		found := Probe(t.Context(), file)
		if err := found.Err(); found.Diagnosis != c.want || (err == nil) != (c.want == Serving) {
			t.Errorf("%s: got %s (%v), want %s", name, found.Diagnosis, err, c.want)
		} else if err != nil && !strings.Contains(err.Error(), "--remote-debugging-port=0") {
			t.Errorf("%s: no remedy in %v", name, err)
		}
	}
}

func FuzzParseRecord(f *testing.F) {
	f.Add("9222\n/devtools/browser/a")
	f.Add("-1\r\n")
	f.Fuzz(func(t *testing.T, record string) {
		port, path, ok := parseRecord(record)
		if !ok {
			return
		}
		if again, samePath, _ := parseRecord(fmt.Sprintf("%d\n%s", port, path)); again != port || samePath != path || port < 1 || port > 65535 {
			t.Errorf("%q gave port %d and path %q", record, port, path)
		}
	})
}
