package check

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sitehand/sitehand/hostapi/apimodel"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/serialize/pagefiles"
)

const maxFileBytes = 512 << 20

// Bundle is a capture, read back.
type Bundle struct {
	Meta
	// Tree has the elements of dom.json, each with its `i` as Number.
	Tree      *record.Tree
	Selectors []string // the best one of each, by number
	Endpoints []netlog.Endpoint
}

// Meta is what a check needs of meta.json.
type Meta struct {
	Format   int    `json:"format"`
	URL      string `json:"url"`
	Nodes    int    `json:"nodes"`
	Requests int    `json:"requests"`
}

// Address returns the URL to load the captured page from.
func (m Meta) Address() (string, error) {
	if strings.Contains(m.URL, record.Marker) || strings.Contains(m.URL, url.QueryEscape(record.Marker)) {
		return "", fault.New(fault.InvalidArgument, "a secret was redacted from the bundle's address, %s. Give the url to check.", m.URL)
	}
	return m.URL, nil
}

type storedNode struct {
	I           int32             `json:"i"`
	P           int32             `json:"p"`
	Tag         string            `json:"tag"`
	ID          string            `json:"id"`
	Role        string            `json:"role"`
	Text        string            `json:"text"`
	OwnText     string            `json:"ownText"`
	Cls         []string          `json:"cls"`
	Classes     []string          `json:"classes"`
	Attrs       map[string]string `json:"attrs"`
	Visible     bool              `json:"vis"`
	Interactive bool              `json:"interactive"`
	Frame       string            `json:"frame"`
	Rect        struct {
		W int32 `json:"w"`
		H int32 `json:"h"`
	} `json:"rect"`
	Aria struct {
		Role string `json:"role"`
		Name string `json:"name"`
	} `json:"aria"`
	Sel struct {
		Best string `json:"best"`
	} `json:"sel"`
}

// folder is a bundle's files, and what to call it in messages.
type folder struct {
	fs.FS
	name string
}

// Folder returns the bundle's folder for a path that names it, or a file in it.
func Folder(path string) string {
	info, err := os.Stat(path)
	if _, noMeta := os.Stat(filepath.Join(filepath.Dir(path), "meta.json")); err == nil && !info.IsDir() && noMeta == nil {
		return filepath.Dir(path)
	}
	return path
}

// ReadMeta reads only meta.json, which is quick.
func ReadMeta(dir string) (Meta, error) { return folder{os.DirFS(dir), dir}.meta() }

// ReadBundle reads a bundle, and refuses one that does not hold together.
func ReadBundle(dir string) (*Bundle, error) {
	// Through a root, no link or bodyRef in the bundle leads outside it.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, notABundle(dir, err)
	}
	defer root.Close()
	return folder{root.FS(), dir}.bundle()
}

func notABundle(dir string, err error) error {
	return fault.New(fault.InvalidArgument, "%s is not a bundle (%w). Name the folder that a capture wrote, such as captures/HOST/TIME.", dir, err)
}

func (f folder) damaged(file, format string, args ...any) error {
	return fault.New(fault.InvalidArgument, "%s has been cut or edited: %s. Restore it, or capture the page again.",
		filepath.Join(f.name, file), fmt.Sprintf(format, args...))
}

func (f folder) read(name string) ([]byte, error) {
	switch info, err := fs.Stat(f.FS, name); {
	case errors.Is(err, fs.ErrNotExist) && name == "meta.json":
		return nil, notABundle(f.name, errors.New("it has no meta.json"))
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.New(fault.InvalidArgument, "the bundle %s has no %s. Restore it, or capture the page again.", f.name, name)
	case err != nil:
		return nil, notABundle(f.name, err)
	case !info.Mode().IsRegular():
		return nil, f.damaged(name, "it is not a file")
	case info.Size() > maxFileBytes:
		return nil, fault.New(fault.Limit, "%s is larger than %d MiB. Capture a part of the page, with `selector`.", name, maxFileBytes>>20)
	}
	data, err := fs.ReadFile(f.FS, name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, notABundle(f.name, err)
	}
	return data, nil
}

func (f folder) decode(name string, into any) error {
	data, err := f.read(name)
	if err != nil {
		return err
	}
	if err := jsonx.Unmarshal(data, into); err != nil {
		return f.damaged(name, "%v", err)
	}
	return nil
}

func (f folder) meta() (meta Meta, err error) {
	var version struct {
		Format int `json:"format"`
	}
	// The version comes first, since a newer format may give any other field another type.
	switch err := f.decode("meta.json", &version); {
	case err != nil:
		return meta, err
	case version.Format > pagefiles.Format:
		return meta, fault.New(fault.InvalidArgument, "%s has format %d, which is newer than the format %d that this sitehand reads. "+
			"Update sitehand, or capture the page again.", f.name, version.Format, pagefiles.Format)
	case version.Format < 1:
		return meta, fault.New(fault.InvalidArgument, "meta.json in %s names no format, so another tool wrote it or it was edited. "+
			"Capture the page again.", f.name)
	}
	if err = f.decode("meta.json", &meta); err == nil && meta.URL == "" {
		err = f.damaged("meta.json", "it has no url")
	}
	return meta, err
}

func (f folder) bundle() (*Bundle, error) {
	meta, err := f.meta()
	if err != nil {
		return nil, err
	}
	var dom struct {
		Nodes []storedNode `json:"nodes"`
	}
	if err := f.decode("dom.json", &dom); err != nil {
		return nil, err
	}
	if len(dom.Nodes) != meta.Nodes || meta.Nodes == 0 {
		return nil, f.damaged("dom.json", "it has %d nodes, and meta.json counts %d", len(dom.Nodes), meta.Nodes)
	}
	bundle := &Bundle{Meta: meta}
	if err := bundle.rebuild(dom.Nodes); err != nil {
		return nil, f.damaged("dom.json", "%v", err)
	}
	lines, err := f.read("network.jsonl")
	if err != nil {
		return nil, err
	}
	entries, err := apimodel.ParseEntries(lines, f)
	if err != nil {
		return nil, err
	}
	if len(entries) != meta.Requests {
		return nil, f.damaged("network.jsonl", "it has %d requests, and meta.json counts %d", len(entries), meta.Requests)
	}
	bundle.Endpoints = apimodel.Endpoints(meta.URL, entries, nil)
	return bundle, nil
}

// rebuild makes the tree. dom.json does not tell a frame from a shadow root, and a check need not.
func (b *Bundle) rebuild(nodes []storedNode) error {
	const root, maxDepth = -2, 5000 // root stands in open for a frame or shadow root
	builder, open := record.NewBuilder(len(nodes)+1), []int32{record.None}
	builder.Open(record.Node{Kind: record.Document, Text: builder.Intern(b.URL)}, nil, nil)
	indexes, texts := make([]int32, len(nodes)), make([][2]record.Str, len(nodes))
	for n := range nodes {
		node := &nodes[n]
		if int(node.I) != n || node.Tag == "" || node.Sel.Best == "" || (node.P < 0) != (n == 0) || node.P < record.None || node.P >= node.I {
			return fmt.Errorf("node %d is out of place, or lacks its tag or selector", n)
		}
		inRoot := n > 0 && node.Frame != nodes[node.P].Frame
		for top := len(open) - 1; open[top] != node.P && !(inRoot && open[top] == root && open[top-1] == node.P); top-- {
			if top == 0 {
				return fmt.Errorf("node %d does not follow its parent", n)
			}
			builder.Close()
			open = open[:top]
		}
		if inRoot && open[len(open)-1] != root {
			builder.Open(record.Node{Kind: record.ShadowRoot}, nil, nil)
			open = append(open, root)
		}
		if open = append(open, node.I); len(open) > maxDepth {
			return fmt.Errorf("node %d lies deeper than a capture goes", n)
		}
		indexes[n], texts[n] = node.open(builder), [2]record.Str{builder.Intern(node.Text), builder.Intern(node.OwnText)}
		b.Selectors = append(b.Selectors, node.Sel.Best)
	}
	b.Tree = builder.Finish()
	for n, i := range indexes {
		node := &b.Tree.Nodes[i]
		node.Number, node.Text, node.OwnText = int32(n), texts[n][0], texts[n][1]
	}
	return nil
}

func (n *storedNode) open(builder *record.Builder) int32 {
	var attrs []record.Pair
	add := func(name, value string) {
		attrs = append(attrs, record.Pair{Name: builder.Intern(name), Value: builder.Intern(value)})
	}
	classes := n.Cls
	if n.Classes != nil {
		classes = n.Classes
	}
	for _, attr := range [...][2]string{{"id", n.ID}, {"role", n.Role}, {"class", strings.Join(classes, " ")}} {
		if attr[1] != "" {
			add(attr[0], attr[1])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(n.Attrs)) {
		add(name, n.Attrs[name])
	}
	node := record.Node{
		Tag: builder.Intern(n.Tag), Role: builder.Intern(n.Aria.Role), Name: builder.Intern(n.Aria.Name),
		Rect: record.Rect{W: n.Rect.W, H: n.Rect.H},
	}
	if n.Visible {
		node.Flags |= record.Visible
	}
	if n.Interactive {
		node.Flags |= record.Interactive
	}
	return builder.Open(node, attrs, nil)
}
