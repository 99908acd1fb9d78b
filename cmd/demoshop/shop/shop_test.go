package shop_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/cmd/demoshop/shop"
)

// TestAVisit walks one visitor through the shop. Like the pages' scripts, it sends the token of the last page it saw.
func TestAVisit(t *testing.T) {
	server := httptest.NewServer(shop.New())
	defer server.Close()
	client := server.Client()
	client.Jar, _ = cookiejar.New(nil)
	metaTag := regexp.MustCompile(`name="csrf-token" content="(\w+)"`)

	token := ""
	for _, step := range []struct {
		request, body string
		forged        bool
		status        int
		want          string
	}{
		{"GET /", "", false, 200, "Boston fern"},
		{"GET /api/products?q=TULIP", "", false, 200, `"total":1`},
		{"GET /api/products/fern", "", false, 404, "no_such_product"},
		{"GET /api/delivery?postcode=90210", "", false, 200, `"days":5`},
		{"GET /api/delivery?postcode=9x210", "", false, 422, "bad_postcode"},
		{"GET /api/cart", "", false, 401, "signed_out"},
		{"GET /cart", "", false, 200, "Welcome back"},
		{"POST /login", "username=demo&password=demo-pass-1", true, 403, "expired"},
		{"POST /login", "username=demo&password=wrong", false, 401, "Wrong username"},
		{"POST /login", "username=demo&password=demo-pass-1", false, 200, "Signed in as demo"},
		{"POST /api/orders", "", false, 422, "empty_cart"},
		{"POST /api/cart/items", `{"productId":1,"quantity":2}`, true, 403, "bad_csrf_token"},
		{"POST /api/cart/items", `{"productId":1}`, false, 400, "bad_item"},
		{"POST /api/cart/items", `{"productId":4,"quantity":4}`, false, 409, "only 3 in stock"},
		{"POST /api/cart/items", `{"productId":1,"quantity":2}`, false, 201, `"count":2,"totalCents":3600`},
		{"POST /api/cart/items", `{"productId":2,"quantity":1}`, false, 201, `"count":3,"totalCents":4850`},
		{"DELETE /api/cart/items/1", "", false, 200, `"count":1,"totalCents":1250`},
		{"DELETE /api/cart/items/1", "", false, 404, "not_in_cart"},
		{"POST /api/orders", "", false, 201, `"id":1001`},
		{"GET /api/orders/1001", "", false, 200, "Desert cactus"},
		{"GET /api/orders/1002", "", false, 404, "no_such_order"},
		{"GET /api/cart", "", false, 200, `"items":[]`},
		{"POST /logout", "", false, 200, "sign-in-link"},
		{"GET /api/orders/1001", "", false, 401, "signed_out"},
	} {
		method, path, _ := strings.Cut(step.request, " ")
		sent, body, contentType := token, step.body, "application/json"
		if step.forged {
			sent = "forged"
		}
		if !strings.HasPrefix(path, "/api/") {
			body, contentType = body+"&csrf_token="+sent, "application/x-www-form-urlencoded"
		}
		request, err := http.NewRequestWithContext(t.Context(), method, server.URL+path, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Content-Type", contentType)
		request.Header.Set("X-CSRF-Token", sent)
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		reply, err := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if err != nil || response.StatusCode != step.status || !strings.Contains(string(reply), step.want) {
			t.Fatalf("%s: got %d %s (%v), want %d with %q", step.request, response.StatusCode, reply, err, step.status, step.want)
		}
		if match := metaTag.FindSubmatch(reply); match != nil {
			token = string(match[1])
		}
	}
}
