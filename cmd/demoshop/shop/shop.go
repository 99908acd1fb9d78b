// Package shop is a small plant shop that the demo and the tests drive: a login, a cart,
// a JSON API, a frame and a shadow root. It keeps its state in memory and asks nothing of other hosts.
package shop

import (
	"embed"
	"html/template"
	"net/http"
	"sync"
)

// The one account that the shop knows.
const (
	Username = "demo"
	Password = "demo-pass-1"
)

const maxBodyBytes = 64 << 10

//go:embed static templates
var files embed.FS

type shop struct {
	templates *template.Template

	mu     sync.Mutex
	visits map[string]*visit
	orders []order
}

// New returns a shop with no visitors and no orders.
func New() http.Handler {
	s := &shop{
		templates: template.Must(template.ParseFS(files, "templates/*.html")),
		visits:    map[string]*visit{},
	}
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(files))
	mux.Handle("GET /{$}", s.visiting(s.page("catalog.html")))
	mux.Handle("GET /cart", s.visiting(membersOnly(s.page("cart.html"))))
	mux.Handle("GET /delivery", s.visiting(s.page("delivery.html")))
	mux.Handle("GET /login", s.visiting(s.page("login.html")))
	mux.Handle("POST /login", s.visiting(s.signIn))
	mux.Handle("POST /logout", s.visiting(s.signOut))

	mux.Handle("GET /api/products", s.public(listProducts))
	mux.Handle("GET /api/products/{id}", s.public(getProduct))
	mux.Handle("GET /api/delivery", s.public(quoteDelivery))
	mux.Handle("GET /api/cart", s.private(getCart))
	mux.Handle("POST /api/cart/items", s.private(addToCart))
	mux.Handle("DELETE /api/cart/items/{id}", s.private(removeFromCart))
	mux.Handle("POST /api/orders", s.private(s.placeOrder))
	mux.Handle("GET /api/orders/{id}", s.private(s.getOrder))
	return http.MaxBytesHandler(mux, maxBodyBytes)
}
