package shop

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type product struct {
	ID         int     `json:"id"`
	Slug       string  `json:"slug"`
	Name       string  `json:"name"`
	Blurb      string  `json:"blurb"`
	PriceCents int     `json:"priceCents"`
	Stock      int     `json:"stock"`
	Rating     float64 `json:"rating"`
}

// Price is the price as the pages show it.
func (p product) Price() string { return fmt.Sprintf("$%d.%02d", p.PriceCents/100, p.PriceCents%100) }

var catalog = []product{
	{1, "fern", "Boston fern", "Soft fronds for a steamy bathroom.", 1800, 12, 4.6},
	{2, "cactus", "Desert cactus", "Thrives on sunshine and neglect.", 1250, 30, 4.8},
	{3, "snake", "Snake plant", "Stands tall in the darkest corner.", 2400, 8, 4.9},
	{4, "pilea", "Coin plant", "Round leaves, and pups to give away.", 1600, 3, 4.4},
	{5, "tulip", "Potted tulips", "Three weeks of spring on a windowsill.", 1400, 20, 4.2},
	{6, "lemon", "Lemon tree", "Scented blossom, then real fruit.", 4900, 0, 4.7},
}

func findProduct(id int) (product, bool) {
	i := slices.IndexFunc(catalog, func(p product) bool { return p.ID == id })
	if i < 0 {
		return product{}, false
	}
	return catalog[i], true
}

func noSuchProduct() (int, any) {
	return refuse(http.StatusNotFound, "no_such_product", "There is no such product.")
}

func listProducts(r *http.Request, _ *visit) (int, any) {
	query := strings.ToLower(strings.TrimSpace(r.URL.Query().Get("q")))
	found := slices.DeleteFunc(slices.Clone(catalog), func(p product) bool {
		return !strings.Contains(strings.ToLower(p.Name), query)
	})
	return http.StatusOK, map[string]any{"products": found, "total": len(found)}
}

func getProduct(r *http.Request, _ *visit) (int, any) {
	p, ok := findProduct(pathID(r))
	if !ok {
		return noSuchProduct()
	}
	return http.StatusOK, p
}

func quoteDelivery(r *http.Request, _ *visit) (int, any) {
	postcode := r.URL.Query().Get("postcode")
	if len(postcode) != 5 || strings.Trim(postcode, "0123456789") != "" {
		return refuse(http.StatusUnprocessableEntity, "bad_postcode", "A postcode has five digits.")
	}
	return http.StatusOK, map[string]any{"postcode": postcode, "days": 2 + int(postcode[0]-'0')/3}
}
