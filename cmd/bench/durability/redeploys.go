package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
)

// controlsPerTrial keeps a page with thousands of links from outweighing the others.
const controlsPerTrial = 150

// redeploys runs each saved page through seeded redeploys. Every second page, by name, is held out.
func (l *lab) redeploys(ctx context.Context, each func(*trial) error) error {
	if l.pages == "" {
		return nil
	}
	files, _ := filepath.Glob(filepath.Join(l.pages, "*.html"))
	if len(files) == 0 {
		return fmt.Errorf("%s holds no .html files", l.pages)
	}
	for n, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".html")
		for seed := 1; seed <= l.seeds && strings.Contains(name, l.only); seed++ {
			log.Printf("%s, seed %d", name, seed)
			t := &trial{name: name, heldOut: n%2 == 1}
			if err := l.redeploy(ctx, t, file, 1000*n+seed); err != nil {
				return err
			}
			if err := each(t); err != nil {
				return err
			}
		}
	}
	return nil
}

// redeploy changes the page in place, so each element is its own ground truth.
func (l *lab) redeploy(ctx context.Context, t *trial, file string, seed int) error {
	html, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
		_, _ = w.Write(html)
	}))
	defer server.Close()
	return l.visit(ctx, server.URL, func(tab tab) (err error) {
		if err := tab.call(ctx, "build", nil, seed); err != nil {
			return err
		}
		if t.old, err = tab.read(ctx); err != nil {
			return err
		}
		places := t.old.controls()
		rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
		places = places[:min(len(places), controlsPerTrial)]
		if t.subjects, err = tab.newSubjects(ctx, t.old, places); err != nil {
			return err
		}
		var truths []int
		if err := tab.call(ctx, "redeploy", &truths, seed, places); err != nil {
			return err
		}
		for n, truth := range truths {
			t.subjects[n].truth = truth
		}
		if t.live, err = tab.read(ctx); err != nil {
			return err
		}
		return tab.try(ctx, t.subjects)
	})
}
