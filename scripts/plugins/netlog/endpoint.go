package netlog

import "github.com/sitehand/sitehand/scripts/plugins/record"

// Endpoint is what the calls to one host, method, path template and operation have in common.
type Endpoint struct {
	Method    string
	Origin    string // scheme, host and port
	Path      string // a template: /api/orders/{id}
	Operation string // of GraphQL or JSON-RPC
	Title     string // the method and path, then the operation, then the host where it is not the page's
	Name      string // an identifier that no other endpoint has: GetApiOrdersById

	Calls    int
	Types    []string
	Frames   []string
	Failures []string
	Triggers []Trigger

	Parameters  []Parameter
	Credentials []int // indexes into Log.Credentials
	Request     *Payload
	Responses   []Response // by rising status
	// Call is a JavaScript expression that repeats one of the calls from inside the tab.
	Call string
}

// The values of Parameter.In and Credential.In.
const (
	InPath   = "path"
	InQuery  = "query"
	InHeader = "header"
	InCookie = "cookie"
	InBody   = "body"
)

// Parameter is a path segment, a query parameter, or a header that the page's own code sets.
type Parameter struct {
	In, Name, Example string
	Optional          bool
	Schema            Schema
}

// Response is one status of an endpoint.
type Response struct {
	Status, Calls int
	Payload       *Payload // nil if no call had a body
}

// Payload describes the bodies of requests or responses. For a stream or a WebSocket, Schema is of one message.
type Payload struct {
	MimeType string
	Schema   Schema
	Example  string
	IsJSON   bool // of Example
}

// The bits of Schema.Kinds.
const (
	Null = 1 << iota
	Boolean
	Integer
	Number
	String
	Object
	Array
	File
)

// Schema is the union of the values seen in one place. Without any Kinds, nothing is known.
type Schema struct {
	Kinds  int
	Fields []Field
	Values *Schema // of an object whose keys are data, such as ids
	Items  *Schema
}

// Field is a member of an object.
type Field struct {
	Name     string
	Optional bool
	Schema   Schema
}

// Credential is a secret that requests carry, described without its value.
type Credential struct {
	In, Name string
	Origin   string // where it is sent
	Scheme   string // what comes before the secret: "Bearer "
	Source   string // where the page gets it, in plain words
	Read     string // a JavaScript expression that gets it inside the tab, if there is one
}

func (e *Endpoint) code(c *record.Codec) {
	codeStrings(c, &e.Method, &e.Origin, &e.Path, &e.Operation, &e.Title, &e.Name, &e.Call)
	c.Int(&e.Calls)
	c.Strings(&e.Types)
	c.Strings(&e.Frames)
	c.Strings(&e.Failures)
	record.Slice(c, &e.Triggers, (*Trigger).code)
	record.Slice(c, &e.Parameters, (*Parameter).code)
	record.Slice(c, &e.Credentials, func(index *int, c *record.Codec) { c.Int(index) })
	record.Optional(c, &e.Request, (*Payload).code)
	record.Slice(c, &e.Responses, (*Response).code)
}

func (p *Parameter) code(c *record.Codec) {
	codeStrings(c, &p.In, &p.Name, &p.Example)
	c.Bool(&p.Optional)
	p.Schema.code(c)
}

func (r *Response) code(c *record.Codec) {
	codeInts(c, &r.Status, &r.Calls)
	record.Optional(c, &r.Payload, (*Payload).code)
}

func (p *Payload) code(c *record.Codec) {
	codeStrings(c, &p.MimeType, &p.Example)
	c.Bool(&p.IsJSON)
	p.Schema.code(c)
}

func (s *Schema) code(c *record.Codec) {
	c.Int(&s.Kinds)
	record.Slice(c, &s.Fields, func(f *Field, c *record.Codec) {
		c.String(&f.Name)
		c.Bool(&f.Optional)
		f.Schema.code(c)
	})
	record.Optional(c, &s.Values, (*Schema).code)
	record.Optional(c, &s.Items, (*Schema).code)
}

func (k *Credential) code(c *record.Codec) {
	codeStrings(c, &k.In, &k.Name, &k.Origin, &k.Scheme, &k.Source, &k.Read)
}
