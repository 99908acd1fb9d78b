package plugins

import (
	"cmp"
	"encoding/binary"
	"strings"
)

// guest is a module of a few bytes, which takes no time to build or compile. Its zero value does nothing, well.
type guest struct {
	// prefix starts its exports' names, and runName ends one of them.
	prefix, runName string
	// alloc and run are instructions that leave an i32.
	alloc, run string
	// data is at address 0.
	data string
}

// WebAssembly instructions.
const (
	unreachable = "\x00"
	callWrite   = "\x10\x00"
	growMemory  = "\x40\x00"
	loopForEver = "\x03\x40\x0c\x00\x0b"
)

func i32(n int) string {
	code := []byte{0x41}
	for ; n>>6 != 0 && n>>6 != -1; n >>= 7 {
		code = append(code, byte(n)|0x80)
	}
	return string(append(code, byte(n)&0x7f))
}

// writer writes a file's name into that file.
func writer(name string) guest {
	return guest{data: name, run: strings.Repeat(i32(0)+i32(len(name)), 2) + callWrite}
}

func (g guest) assemble() string {
	sized := func(content string) string { return string(binary.AppendUvarint(nil, uint64(len(content)))) + content }
	list := func(items ...string) string { return sized(string(rune(len(items))) + strings.Join(items, "")) }
	signature := func(params int) string { return "\x60" + sized(strings.Repeat("\x7f", params)) + sized("\x7f") }
	body := func(instructions string) string { return sized("\x00" + instructions + "\x0b") }
	prefix := cmp.Or(g.prefix, "sitehand_v1_")
	return "\x00asm\x01\x00\x00\x00" +
		"\x01" + list(signature(4), signature(1), signature(2)) +
		"\x02" + list(sized("sitehand_v1")+sized("write")+"\x00\x00") +
		"\x03" + list("\x01", "\x02") +
		"\x05" + list("\x00\x10") +
		"\x07" + list(sized("memory")+"\x02\x00", sized(prefix+"alloc")+"\x00\x01", sized(prefix+cmp.Or(g.runName, "run"))+"\x00\x02") +
		"\x0a" + list(body(cmp.Or(g.alloc, i32(1024))), body(cmp.Or(g.run, i32(0)))) +
		"\x0b" + list("\x00"+i32(0)+"\x0b"+sized(g.data))
}

func modulePlugin(name, kind, site, code string) files {
	return files{"plugin.json": manifest(name, `"`+kind+`": "plugin.wasm"`, `"sites": ["`+site+`"]`), "plugin.wasm": code}
}
