package shop

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
)

// Redeployed is the shop after a release that has renamed two of its elements, for `sitehand check` to find.
func Redeployed() http.Handler {
	shop := New()
	rename := strings.NewReplacer(`id="search"`, `id="plant-finder"`, "#search", "#plant-finder", "add-fern", "buy-fern")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		before := httptest.NewRecorder()
		shop.ServeHTTP(before, r)
		maps.Copy(w.Header(), before.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(before.Code)
		_, _ = io.WriteString(w, rename.Replace(before.Body.String())) // the visitor may have left
	})
}
