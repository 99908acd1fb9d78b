package see

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
)

// Box is a rectangle in the top viewport, in whole CSS pixels.
type Box struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// Place is what an element is in the markup, and where it is drawn.
type Place struct {
	Tag  string `json:"tag"`
	Type string `json:"type,omitzero"`
	Box  Box    `json:"box"`
}

// Control is something that can be acted on. Its strings are redacted and short.
type Control struct {
	Place
	Element  page.Element `json:"-"`
	Ref      string       `json:"ref"`
	Role     string       `json:"role,omitzero"`
	Name     string       `json:"name"`
	Value    string       `json:"value,omitzero"`
	Href     string       `json:"href,omitzero"`
	Disabled bool         `json:"disabled,omitzero"`
	Checked  *bool        `json:"checked,omitzero"`
}

// Controls returns the page's first controls, and how many it has.
func Controls(ctx context.Context, p *page.Page, r *redact.Redactor, limit int) (controls []Control, total int, err error) {
	v, err := read(ctx, r, scope{frame: p.Main(), URLs: true, MeasureOver: neverMeasure})
	if err != nil {
		return nil, 0, err
	}
	var elements []page.Element
	for i := range v.lines {
		if !v.lines[i].control {
			continue
		}
		if total++; total <= limit {
			controls, elements = append(controls, v.lines.control(i)), append(elements, v.lines[i].element)
		}
	}
	places, err := Places(ctx, elements)
	for i, place := range places {
		controls[i].Place = place
	}
	return controls, total, err
}

func (o outline) control(i int) Control {
	l := &o[i]
	states := strings.Split(l.states, ",")
	c := Control{Element: l.element, Ref: l.element.String(), Href: Shorten(l.url, 200), Disabled: slices.Contains(states, "disabled")}
	content := l.text
	switch l.role {
	case "textbox", "searchbox", "combobox", "spinbutton", "slider":
		c.Value, content = Shorten(l.text, 60), ""
	case "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio":
		c.Checked = new(slices.Contains(states, "checked"))
	}
	if content == "" && i+1 < len(o) && o[i+1].depth > l.depth && o[i+1].role != "option" {
		content = cmp.Or(o[i+1].name, o[i+1].text)
	}
	if l.role != "generic" {
		c.Role = l.role
	}
	c.Name = Shorten(strings.Join(strings.FieldsFunc(cmp.Or(l.name, content), breaksLine), " "), 80)
	return c
}

// Places returns the place of each element, with one call to each frame.
func Places(ctx context.Context, elements []page.Element) ([]Place, error) {
	refs := map[*page.Frame][]int{}
	for _, element := range elements {
		refs[element.Frame] = append(refs[element.Frame], element.Ref)
	}
	byElement := map[page.Element]Place{}
	for frame, own := range refs {
		var places []Place
		origin, err := viewportOrigin(ctx, frame)
		if err == nil {
			err = frame.Call(ctx, "readPlaces", &places, own)
		}
		if err != nil {
			return nil, err
		}
		for i, place := range places {
			box := place.Box
			place.Box = Box{math.Round(box.X + origin.X), math.Round(box.Y + origin.Y), math.Round(box.W), math.Round(box.H)}
			byElement[page.Element{Frame: frame, Ref: own[i]}] = place
		}
	}
	places := make([]Place, len(elements))
	for i, element := range elements {
		places[i] = byElement[element]
	}
	return places, nil
}

func viewportOrigin(ctx context.Context, frame *page.Frame) (origin Box, err error) {
	for ; frame.Parent() != nil; frame = frame.Parent() {
		var offset Box
		owner, err := frame.Owner(ctx)
		if err == nil {
			err = owner.Call(ctx, "frameViewportOrigin", &offset)
		}
		if err != nil {
			return origin, err
		}
		origin.X, origin.Y = origin.X+offset.X, origin.Y+offset.Y
	}
	return origin, nil
}
