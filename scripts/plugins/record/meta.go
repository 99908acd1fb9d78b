package record

// MetaTag is the section that holds a Meta.
const MetaTag = "META"

// Meta is what is known of a page and its capture besides the tree.
type Meta struct {
	URL, Host, Title string
	Browser          string // the user agent
	CapturedAt       string // ISO 8601, in UTC

	ViewportW, ViewportH int
	PixelRatio           float64
	ScrollX, ScrollY     int
	ScrollW, ScrollH     int

	Scope      int // the node at which the capture starts
	Requests   int
	Frameworks []string
	Variables  []Variable
	Gaps       []Gap
	Files      []string // files of the bundle that the host writes itself
}

// Variable is a CSS custom property with its resolved value.
type Variable struct{ Name, Value string }

// Gap is something that a capture missed.
type Gap struct {
	Area   string `json:"area"` // dom, frame, styles, selectors, network, screenshot or plugin
	Detail string `json:"detail"`
}

// Code describes the section.
func (m *Meta) Code(c *Codec) {
	for _, text := range []*string{&m.URL, &m.Host, &m.Title, &m.Browser, &m.CapturedAt} {
		c.String(text)
	}
	c.Float(&m.PixelRatio)
	for _, number := range []*int{&m.ViewportW, &m.ViewportH, &m.ScrollX, &m.ScrollY, &m.ScrollW, &m.ScrollH, &m.Scope, &m.Requests} {
		c.Int(number)
	}
	c.Strings(&m.Frameworks)
	Slice(c, &m.Variables, func(v *Variable, c *Codec) { c.String(&v.Name); c.String(&v.Value) })
	Slice(c, &m.Gaps, func(g *Gap, c *Codec) { c.String(&g.Area); c.String(&g.Detail) })
	c.Strings(&m.Files)
}
