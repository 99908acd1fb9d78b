package record

// Record is a module's input.
type Record struct {
	Tree *Tree
	Meta Meta
	// Ranking is nil for the built-in rank module, which runs first.
	Ranking *Ranking
	// Sections has every section, for those that other packages decode.
	Sections Sections
}

// Encode returns the message for the tree, the meta and the ranking. More sections may be appended to it.
func (r *Record) Encode() []byte {
	const bytesPerNode = 256 // on ordinary pages, with the ranking
	message := AppendHeader(make([]byte, 0, len(r.Tree.Data)+bytesPerNode*len(r.Tree.Nodes)))
	message = AppendSection(r.Tree.AppendTo(message), MetaTag, Encode(r.Meta.Code))
	if r.Ranking != nil {
		message = r.Ranking.AppendTo(message)
	}
	return message
}

// Decode checks a message and returns a view of it.
func Decode(message []byte) (*Record, error) {
	sections, err := Split(message)
	if err != nil {
		return nil, err
	}
	r := &Record{Sections: sections}
	if r.Tree, err = sections.Tree(); err != nil {
		return nil, err
	}
	if r.Ranking, err = sections.Ranking(r.Tree); err != nil {
		return nil, err
	}
	if err := sections.Decode(MetaTag, r.Meta.Code); err != nil {
		return nil, err
	}
	if r.Meta.Scope < 0 || r.Meta.Scope >= len(r.Tree.Nodes) {
		return nil, malformed(MetaTag, "has a scope outside the tree")
	}
	return r, nil
}
