// Package states lets features keep their own state on a page, session or call, keyed by its type.
package states

import (
	"reflect"
	"sync"
)

// Set holds at most one value of each type. The zero value is empty.
type Set struct{ byType sync.Map }

// Get returns the set's T, which create makes on first need.
func Get[T any](set *Set, create func() *T) *T {
	state, ok := set.byType.Load(reflect.TypeFor[T]())
	if !ok {
		state, _ = set.byType.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(create))
	}
	return state.(func() *T)()
}
