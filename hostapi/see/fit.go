package see

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// fit returns the lines that help most and render within limit characters, in their order and with their ancestors.
func (o outline) fit(limit int) outline {
	f := fitting{lines: slices.Clone(o), parents: o.ancestry(), kept: make([]bool, len(o)), limit: limit, room: limit + 1}
	for _, tier := range o.byUsefulness() {
		for _, i := range tier {
			if !f.take(i) {
				break
			}
		}
	}
	return f.lines.only(f.kept)
}

// byUsefulness lists lines in tiers: what has opened over the page, what is on screen, what follows it, what is above it.
func (o outline) byUsefulness() [][]int {
	var over, restOfModal, onScreen, below, above, options []int
	for i, l := range slices.Backward(o) {
		if l.onScreen && (l.isDialog() || l.role == "alert" || l.role == "menu" || l.role == "listbox") {
			for j, end := i, o.end(i); j < end; j++ {
				if o[j].onScreen {
					over = append(over, j)
				} else if l.has("modal") {
					restOfModal = append(restOfModal, j)
				}
			}
		}
	}
	screenEnd := o.endOfScreen()
	for i := range o {
		switch l := &o[i]; {
		case l.onScreen:
			onScreen = append(onScreen, i)
		case l.role == "option" && !l.control:
			options = append(options, i)
		case i >= screenEnd:
			below = append(below, i)
		default:
			above = append(above, i)
		}
	}
	slices.Reverse(above)
	return [][]int{over, restOfModal, onScreen, below, above, options}
}

// endOfScreen is where the longest run of lines on screen ends. Shorter runs are fixed headers and the like.
func (o outline) endOfScreen() int {
	end, longest, run := 0, 0, 0
	for i := range o {
		if run++; !o[i].onScreen {
			run = 0
		} else if run > longest {
			end, longest = i+1, run
		}
	}
	return end
}

type fitting struct {
	lines       outline
	parents     ancestry
	kept        []bool
	limit, room int
}

// minCutChars is the least of a long text that is worth showing.
const minCutChars = 200

// take keeps line i if it fits. A text that would take over half of the whole is cut, so that it hides nothing else.
func (f *fitting) take(i int) bool {
	if f.kept[i] {
		return true
	}
	l := &f.lines[i]
	if share := f.limit / 2; share >= minCutChars {
		l.text = Shorten(l.text, share)
	}
	cost := 0
	for up := range f.parents.upFrom(i) {
		if f.kept[up] {
			break
		}
		cost += utf8.RuneCountInString(f.lines[up].String()) + 1
	}
	if cost > f.room {
		return false
	}
	f.room -= cost
	f.parents.keep(f.kept, i)
	return true
}

// leadingLines returns the whole lines at the start of text that fit in limit characters.
func leadingLines(text string, limit int) string {
	head := FirstChars(text, limit+1)
	if utf8.RuneCountInString(head) <= limit {
		return text
	}
	return head[:max(0, strings.LastIndexByte(head, '\n'))]
}
