package ranker

import "github.com/sitehand/sitehand/scripts/plugins/record"

// stemSet finds all the stems in a value in one sweep, however many there are. It is a trie for each attribute.
type stemSet struct {
	tries []stemTrie
	nodes []stemNode // the first stands for no node
}

type stemTrie struct {
	attribute record.Str
	anywhere  bool // some stem may start in the middle of a value
	first     [256]int32
}

type stemNode struct {
	child, sibling int32
	prefix, infix  int32 // the clues that end here, or 0
	letter         byte
}

func (s *stemSet) trie(attribute record.Str) *stemTrie {
	for i := range s.tries {
		if s.tries[i].attribute == attribute {
			return &s.tries[i]
		}
	}
	return nil
}

// maxStemAttributes bounds the search for a trie on a page that invents attribute names without end.
const maxStemAttributes = 64

// slot returns where the clue of a stem is kept, or nil if there is no room for it.
func (s *stemSet) slot(attribute record.Str, stem string, how test) *int32 {
	trie := s.trie(attribute)
	if trie == nil {
		if len(s.tries) == maxStemAttributes {
			return nil
		}
		s.tries = append(s.tries, stemTrie{attribute: attribute})
		trie = &s.tries[len(s.tries)-1]
	}
	if trie.first[stem[0]] == 0 {
		trie.first[stem[0]] = s.add(stemNode{})
	}
	at := trie.first[stem[0]]
	for i := 1; i < len(stem); i++ {
		next := s.step(at, stem[i])
		if next == 0 {
			next = s.add(stemNode{letter: stem[i], sibling: s.nodes[at].child})
			s.nodes[at].child = next
		}
		at = next
	}
	if how == startsWith {
		return &s.nodes[at].prefix
	}
	trie.anywhere = true
	return &s.nodes[at].infix
}

func (s *stemSet) add(node stemNode) int32 {
	if s.nodes == nil {
		s.nodes = make([]stemNode, 1, 1024)
	}
	s.nodes = append(s.nodes, node)
	return int32(len(s.nodes) - 1)
}

func (s *stemSet) step(at int32, letter byte) int32 {
	for at = s.nodes[at].child; at != 0 && s.nodes[at].letter != letter; {
		at = s.nodes[at].sibling
	}
	return at
}

// appendMatches appends the clue of each stem that an attribute's value has.
func (s *stemSet) appendMatches(clues []int32, attribute record.Str, value string) []int32 {
	trie := s.trie(attribute)
	if trie == nil {
		return clues
	}
	for start := 0; start < len(value) && (start == 0 || trie.anywhere); start++ {
		for at, end := trie.first[value[start]], start+1; at != 0; at, end = s.step(at, value[end]), end+1 {
			node := &s.nodes[at]
			if node.infix != 0 {
				clues = append(clues, node.infix)
			}
			if node.prefix != 0 && start == 0 {
				clues = append(clues, node.prefix)
			}
			if end == len(value) {
				break
			}
		}
	}
	return clues
}
