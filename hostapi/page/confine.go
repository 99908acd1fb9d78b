package page

import "sync/atomic"

type confinement = atomic.Pointer[func(url string) error]

// Confine keeps calls out of every document that allow refuses, until lift is called. It is for whoever has the page's turn.
func (p *Page) Confine(allow func(url string) error) (lift func()) {
	p.confinement().Store(&allow)
	return func() { p.confinement().Store(nil) }
}

func (p *Page) confinement() *confinement {
	return State(p, func() *confinement { return &confinement{} })
}

func (f *Frame) checkConfinement() error {
	if allow := f.page.confinement().Load(); allow != nil {
		return (*allow)(f.URL())
	}
	return nil
}
