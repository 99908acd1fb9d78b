package traffic

import "slices"

// twins pairs each request that a service worker passed on with the worker's own. They are one request:
// the page's has the trigger, and the worker's the headers that were sent. The browser may report either first.
type twins struct {
	ofPage, ofWorker []*exchange // the latest that found no twin
	pairs            int
}

func (x *exchange) byServiceWorker() bool { return x.target.Type == "service_worker" }

// join pairs x with the earliest request like it on the other side, or has it wait for one.
func (t *twins) join(x *exchange) {
	own, others := &t.ofPage, &t.ofWorker
	if x.byServiceWorker() {
		own, others = others, own
	}
	for _, waiting := range []*[]*exchange{own, others} {
		for len(*waiting) > 0 && x.Started.Sub((*waiting)[0].Started) >= settlePatience {
			(*waiting)[0], *waiting = nil, (*waiting)[1:]
		}
	}
	i := slices.IndexFunc(*others, func(other *exchange) bool {
		return !other.single && other.URL == x.URL && other.Method == x.Method && other.Started.Sub(x.Started).Abs() < settlePatience
	})
	if i < 0 {
		*own = append(*own, x)
		return
	}
	x.twin, (*others)[i].twin = (*others)[i], x
	*others = slices.Delete(*others, i, i+1)
	t.pairs++
}

// leave is for a request that is not kept, or that no worker answered.
func (t *twins) leave(x *exchange) {
	x.single = true
	if twin := x.twin; twin != nil {
		x.twin, twin.twin = nil, nil
		t.pairs--
		t.join(twin)
	}
}

// shownTwin is x's twin, unless that has yet to prove that it is worth storing.
func (x *exchange) shownTwin() *exchange {
	if x.twin == nil || x.twin.foreign {
		return nil
	}
	return x.twin
}
