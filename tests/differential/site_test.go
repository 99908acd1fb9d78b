//go:build differential

package differential

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// site serves testdata/pages, and the answers that a static file cannot give.
func site() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata/pages")))
	mux.HandleFunc("/api/items", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Total", "2")
		writeJSON(w, []map[string]string{{"name": "Sencha"}, {"name": "Assam"}})
	})
	mux.HandleFunc("/api/echo", func(w http.ResponseWriter, r *http.Request) {
		writeJSON(w, map[string]string{
			"method": r.Method, "query": r.URL.RawQuery, "type": r.Header.Get("Content-Type"), "client": r.Header.Get("X-Client"), "body": readAll(r.Body),
		})
	})
	mux.HandleFunc("/api/upload", func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("file")
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		writeJSON(w, []string{r.FormValue("note"), header.Filename, header.Header.Get("Content-Type"), readAll(file)})
	})
	mux.HandleFunc("/api/flavour", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "flavour", Value: r.FormValue("next"), Path: "/"})
		if cookie, err := r.Cookie("flavour"); err == nil {
			fmt.Fprint(w, cookie.Value)
		}
	})
	mux.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("to"), http.StatusFound) })
	mux.HandleFunc("/status/404", http.NotFound)
	mux.HandleFunc("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/download", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", `attachment; filename="prices.csv"`)
		fmt.Fprint(w, "tea,price\ngreen,4.50\n")
		if r.URL.Query().Has("endless") {
			fmt.Fprint(w, strings.Repeat("black,3.20\n", 1000))
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	})
	return mux
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}

func readAll(source io.Reader) string {
	data, _ := io.ReadAll(source)
	return string(data)
}
