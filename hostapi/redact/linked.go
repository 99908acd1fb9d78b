package redact

import "strconv"

// links follows an array that is a flattened graph, as Nuxt and SvelteKit send a page's state: the root comes first,
// and each member's value is the index of another item. In [{"token":1},"abc"], nothing else says what "abc" is.
type links struct {
	strings map[int]extent
	places  map[int]secrecy
}

func (c *container) graph() *links {
	if c.links == nil {
		c.links = &links{map[int]extent{}, map[int]secrecy{}}
	}
	return c.links
}

// linkedItem notes the string that an array has got to.
func (s *scanner) linkedItem(array *container, item extent) {
	if array.rooted {
		array.graph().strings[array.index] = item
		s.hideLinked(array.links, array.index)
	}
}

// link notes a number in one of an array's items. A list passes its own place on, as ["Ref", 4] does.
func (s *scanner) link(array, item *container, place secrecy, number string) {
	if !item.object && array.links != nil {
		place = array.links.places[array.index]
	}
	if !array.rooted || place < suspect {
		return
	}
	if index, err := strconv.Atoi(number); err == nil && place > array.graph().places[index] {
		array.links.places[index] = place
		s.hideLinked(array.links, index)
	}
}

// hideLinked wants a value that looks the part, since the number may have been no index.
func (s *scanner) hideLinked(graph *links, index int) {
	if item, ok := graph.strings[index]; ok {
		place, value := graph.places[index], s.slice(item)
		if !learnable(value[schemeLength(value):]) {
			place = min(place, suspect)
		}
		s.hideIfSecret(place, item)
	}
}
