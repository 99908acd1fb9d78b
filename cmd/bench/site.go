package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// A site serves the generated pages and the user's saved ones on loopback.
type site struct {
	*httptest.Server
	mux *http.ServeMux

	form, article, table document
	saved, live          []document
}

type document struct{ name, url string }

func serveSite(folder string) (*site, error) {
	s := &site{mux: http.NewServeMux()}
	s.Server = httptest.NewServer(s.mux)
	s.form = s.add("small form", "/form", formHTML)
	s.article = s.add("article", "/article", articleHTML())
	s.table = s.addTable(2000)
	if folder == "" {
		return s, nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name, isPage := strings.CutSuffix(entry.Name(), ".html")
		if !isPage {
			continue
		}
		html, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		s.saved = append(s.saved, s.add(entry.Name(), "/saved/"+url.PathEscape(name), string(html)))
	}
	if len(s.saved) == 0 {
		return nil, fmt.Errorf("%s has no .html file", folder)
	}
	return s, nil
}

// add serves a page. Only the generated ones may run scripts, and none may load anything.
func (s *site) add(name, path, html string) document {
	s.mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-bench'")
		_, _ = io.WriteString(w, html)
	})
	return document{name, s.URL + path}
}

// addTable serves a table with eight elements in each row.
func (s *site) addTable(rows int) document {
	var html strings.Builder
	html.WriteString(`<!doctype html><title>Orders</title><h1>Orders</h1>
		<table><thead><tr><th>Order<th>Item<th>Total<th>State<th>Action<tbody>`)
	words := newProse()
	for i := range rows {
		fmt.Fprintf(&html, `<tr class="order"><td><a href="/orders/%d">#%[1]d</a><td>%s<td class="total">%d.00<td>%s`+
			`<td><button class="cancel">Cancel</button>`, 1000+i, words.next(3), 5+i%90, words.next(1))
	}
	html.WriteString("</table>")
	return s.add(fmt.Sprintf("%d rows", rows), fmt.Sprintf("/table/%d", rows), html.String())
}

// formHTML counts only trusted clicks, so that a contender cannot win with element.click().
const formHTML = `<!doctype html><title>Sign-up form</title><h1>Sign up</h1>
<form>
  <p><label>Name <input id="your-name"></label>
  <p><label>Email <input id="email" type="email"></label>
  <p><label>Plan <select><option>Free<option>Team</select></label>
  <p><label><input type="checkbox"> Send me news</label>
  <p><button id="add-seat" type="button">Add a seat</button> Seats: <output id="seats">0</output>
  <p><a href="/terms">Terms</a>
</form>
<script nonce="bench">
  document.getElementById("add-seat").addEventListener("click", (event) => {
    if (event.isTrusted) document.getElementById("seats").value++;
  });
</script>`

// articleHTML is shaped like a long encyclopedia entry, with some 2,700 elements.
func articleHTML() string {
	const sections, paragraphs, sentences = 30, 5, 5
	var html strings.Builder
	html.WriteString(`<!doctype html><title>Article</title><style>body { max-width: 60em; margin: auto }</style>
		<main><h1>Rivers and their towns</h1>`)
	words := newProse()
	for section := range sections {
		fmt.Fprintf(&html, `<section id="part-%d"><h2>%s</h2>`, section, words.next(3))
		for range paragraphs {
			html.WriteString("<p>")
			for i := range sentences {
				fmt.Fprintf(&html, `%s <a href="/wiki/%s">%s</a> <em>%s</em> %s.<sup class="note">%d</sup> `,
					words.next(4), words.next(1), words.next(2), words.next(1), words.next(2), i+1)
			}
		}
		html.WriteString("<ul>")
		for range 4 {
			fmt.Fprintf(&html, `<li><a href="#part-%d">%s</a>`, section, words.next(4))
		}
		html.WriteString("</ul></section>")
	}
	return html.String() + "</main>"
}

// prose gives the same run of words every time.
type prose struct {
	random *rand.Rand
	words  []string
}

func newProse() prose {
	return prose{rand.New(rand.NewPCG(1, 2)), strings.Fields(`the of and a in river bridge market harbour valley
		mill ferry flood stone timber trade north south early later built crossed carried between along century`)}
}

func (p prose) next(count int) string {
	chosen := make([]string, count)
	for i := range chosen {
		chosen[i] = p.words[p.random.IntN(len(p.words))]
	}
	return strings.Join(chosen, " ")
}
