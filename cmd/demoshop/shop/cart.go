package shop

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

const firstOrderID = 1001

type line struct {
	ProductID  int    `json:"productId"`
	Name       string `json:"name"`
	Quantity   int    `json:"quantity"`
	TotalCents int    `json:"totalCents"`
}

type cart struct {
	Items      []line `json:"items"`
	Count      int    `json:"count"`
	TotalCents int    `json:"totalCents"`
}

type order struct {
	ID       int       `json:"id"`
	Status   string    `json:"status"`
	PlacedAt time.Time `json:"placedAt"`
	cart
}

func (v *visit) cart() cart {
	c := cart{Items: []line{}}
	for _, p := range catalog {
		if quantity := v.quantities[p.ID]; quantity > 0 {
			c.Items = append(c.Items, line{p.ID, p.Name, quantity, quantity * p.PriceCents})
			c.Count += quantity
			c.TotalCents += quantity * p.PriceCents
		}
	}
	return c
}

func getCart(_ *http.Request, v *visit) (int, any) { return http.StatusOK, v.cart() }

func addToCart(r *http.Request, v *visit) (int, any) {
	var item struct {
		ProductID int `json:"productId"`
		Quantity  int `json:"quantity"`
	}
	if err := json.NewDecoder(r.Body).Decode(&item); err != nil || item.Quantity < 1 {
		return refuse(http.StatusBadRequest, "bad_item", "Send a productId and a quantity of 1 or more.")
	}
	p, ok := findProduct(item.ProductID)
	if !ok {
		return noSuchProduct()
	}
	if item.Quantity > p.Stock-v.quantities[p.ID] {
		return refuse(http.StatusConflict, "out_of_stock", fmt.Sprintf("%s: only %d in stock.", p.Name, p.Stock))
	}
	v.quantities[p.ID] += item.Quantity
	return http.StatusCreated, v.cart()
}

func removeFromCart(r *http.Request, v *visit) (int, any) {
	id := pathID(r)
	if v.quantities[id] == 0 {
		return refuse(http.StatusNotFound, "not_in_cart", "That product is not in the cart.")
	}
	delete(v.quantities, id)
	return http.StatusOK, v.cart()
}

func (s *shop) placeOrder(_ *http.Request, v *visit) (int, any) {
	if len(v.quantities) == 0 {
		return refuse(http.StatusUnprocessableEntity, "empty_cart", "The cart is empty.")
	}
	placed := order{firstOrderID + len(s.orders), "packing", time.Now().UTC().Truncate(time.Second), v.cart()}
	s.orders = append(s.orders, placed)
	clear(v.quantities)
	return http.StatusCreated, placed
}

func (s *shop) getOrder(r *http.Request, _ *visit) (int, any) {
	i := pathID(r) - firstOrderID
	if i < 0 || i >= len(s.orders) {
		return refuse(http.StatusNotFound, "no_such_order", "There is no such order.")
	}
	return http.StatusOK, s.orders[i]
}
