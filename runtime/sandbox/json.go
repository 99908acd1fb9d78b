package sandbox

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sitehand/sitehand/internal/fault"
)

// goja's own JSON copies a string rune by rune, several times over. These conversions copy it once.

// The limits of a value that leaves a script.
const (
	maxDepth = 1000
	maxBytes = 64 << 20
)

// Decode gives the script's value for JSON. Empty data is undefined.
func (r *Runtime) Decode(data json.RawMessage) (goja.Value, error) {
	if len(data) == 0 {
		return goja.Undefined(), nil
	}
	return r.decodeNext(jsontext.NewDecoder(bytes.NewBuffer(data),
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)))
}

func (r *Runtime) decodeNext(decoder *jsontext.Decoder) (goja.Value, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return r.VM.ToValue(token.String()), nil
	case '0':
		// The token is a number; one too large for a float64 is an infinity, as in JSON.parse.
		number, _ := strconv.ParseFloat(token.String(), 64)
		return r.VM.ToValue(number), nil
	case 't', 'f':
		return r.VM.ToValue(token.Bool()), nil
	case '[':
		return r.decodeArray(decoder)
	case '{':
		return r.decodeObject(decoder)
	default:
		return goja.Null(), nil
	}
}

func (r *Runtime) decodeArray(decoder *jsontext.Decoder) (goja.Value, error) {
	var items []any
	for decoder.PeekKind() != ']' {
		item, err := r.decodeNext(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := decoder.ReadToken()
	return r.VM.NewArray(items...), err
}

func (r *Runtime) decodeObject(decoder *jsontext.Decoder) (goja.Value, error) {
	object := r.VM.NewObject()
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		name := token.String()
		value, err := r.decodeNext(decoder)
		if err != nil {
			return nil, err
		}
		Define(object, name, value)
	}
}

// encode follows JSON.stringify, and throws as it does. What that leaves out is null at the top.
func (r *Runtime) encode(value goja.Value) json.RawMessage {
	e := encoder{runtime: r}
	e.value(e.resolve(value))
	return e.out
}

// Readable is JSON for a reader, which keeps what JSON.stringify would refuse: a BigInt is its digits and a cycle is
// "[Circular]". An object that is not plain is shown as what standIn gives for it.
func (r *Runtime) Readable(value goja.Value, standIn func(goja.Value) goja.Value) string {
	e := encoder{runtime: r, standIn: standIn, plain: r.VM.NewObject().Prototype()}
	e.value(e.resolve(value))
	return string(e.out)
}

type encoder struct {
	runtime *Runtime
	standIn func(goja.Value) goja.Value
	plain   *goja.Object
	out     []byte
	parents []*goja.Object
}

// resolve applies toJSON, and returns nil for what JSON leaves out.
func (e *encoder) resolve(value goja.Value) goja.Value {
	if object, ok := value.(*goja.Object); ok {
		if toJSON, ok := goja.AssertFunction(object.Get("toJSON")); ok {
			var err error
			if value, err = toJSON(object); err != nil {
				panic(err)
			}
		}
	}
	_, isSymbol := value.(*goja.Symbol)
	if _, isFunction := goja.AssertFunction(value); isFunction || isSymbol || goja.IsUndefined(value) {
		return nil
	}
	return value
}

func (e *encoder) value(value goja.Value) {
	e.reserve(0)
	object, isObject := value.(*goja.Object)
	switch {
	case isObject:
		e.object(object)
	case value == nil, goja.IsNaN(value), goja.IsInfinity(value):
		e.out = append(e.out, "null"...)
	case goja.IsString(value), goja.IsBigInt(value) && e.standIn != nil:
		e.quote(value.String())
	case goja.IsBigInt(value):
		panic(e.runtime.VM.NewTypeError("a BigInt has no JSON form. Convert it with String or Number."))
	default:
		e.out = append(e.out, value.String()...)
	}
}

func (e *encoder) reserve(size int) {
	if len(e.out)+size > maxBytes {
		e.runtime.Throw(fault.New(fault.Limit, "a value is larger than %d MB. Pass or return less of it.", maxBytes>>20))
	}
}

func (e *encoder) quote(text string) {
	e.reserve(len(text))
	// Its only complaint is invalid UTF-8, for which it has written U+FFFD.
	e.out, _ = jsontext.AppendQuote(e.out, text)
}

func (e *encoder) object(object *goja.Object) {
	switch circular := slices.Contains(e.parents, object); {
	case circular && e.standIn != nil:
		e.quote("[Circular]")
		return
	case circular:
		panic(e.runtime.VM.NewTypeError("a circular value has no JSON form. Pick the fields that are needed."))
	case len(e.parents) >= maxDepth:
		e.runtime.Throw(fault.New(fault.Limit, "a value nests more than %d deep. Flatten it.", maxDepth))
	}
	e.parents = append(e.parents, object)
	var shown goja.Value = object
	if e.standIn != nil && object.Prototype() != e.plain {
		shown = e.standIn(object)
	}
	switch class := object.ClassName(); {
	case shown != object:
		e.value(shown)
	case class == "Array":
		e.items(object)
	case class == "String" || class == "Number" || class == "Boolean":
		e.value(e.runtime.VM.ToValue(object.Export()))
	default:
		e.fields(object)
	}
	e.parents = e.parents[:len(e.parents)-1]
}

func (e *encoder) items(array *goja.Object) {
	e.out = append(e.out, '[')
	for i := range array.Get("length").ToInteger() {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		e.value(e.resolve(array.GetIdx(i)))
	}
	e.out = append(e.out, ']')
}

func (e *encoder) fields(object *goja.Object) {
	e.out = append(e.out, '{')
	empty := len(e.out)
	for _, name := range object.Keys() {
		value := e.resolve(object.Get(name))
		if value == nil {
			continue
		}
		if len(e.out) > empty {
			e.out = append(e.out, ',')
		}
		e.quote(name)
		e.out = append(e.out, ':')
		e.value(value)
	}
	e.out = append(e.out, '}')
}
