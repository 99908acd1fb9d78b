package act

import (
	"runtime"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/sitehand/sitehand/internal/fault"
)

// The bits of CDP's modifiers.
const (
	alt int64 = 1 << iota
	control
	meta
	shift
)

// key is a key of a US keyboard, under one of its names.
type key struct {
	key, code string
	keyCode   int64
	location  int64
	text      string
	// shifted is what it types with Shift held.
	shifted  string
	modifier int64
}

// layout has the keys by their exact names, and by lower-case names where those are longer than one character.
var layout = sync.OnceValue(func() map[string]key {
	keys := map[string]key{}
	name := func(k key, names ...string) {
		for _, name := range names {
			if len(name) > 1 {
				name = strings.ToLower(name)
			}
			keys[name] = k
		}
	}
	typing := func(code string, keyCode int, plain, shifted string) {
		name(key{key: plain, code: code, keyCode: int64(keyCode), text: plain, shifted: shifted}, code, plain)
		name(key{key: shifted, code: code, keyCode: int64(keyCode), text: shifted}, shifted)
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		typing("Key"+string(letter), int(letter), string(unicode.ToLower(letter)), string(letter))
	}
	for digit, shifted := range ")!@#$%^&*(" {
		text := strconv.Itoa(digit)
		typing("Digit"+text, '0'+digit, text, string(shifted))
		name(key{key: text, code: "Numpad" + text, keyCode: int64(96 + digit), location: 3, text: text}, "Numpad"+text)
	}
	for code, k := range map[string]struct {
		keyCode int
		texts   string
	}{
		"Semicolon": {186, ";:"}, "Equal": {187, "=+"}, "Comma": {188, ",<"}, "Minus": {189, "-_"}, "Period": {190, ".>"},
		"Slash": {191, "/?"}, "Backquote": {192, "`~"}, "BracketLeft": {219, "[{"}, "Backslash": {220, `\|`},
		"BracketRight": {221, "]}"}, "Quote": {222, `'"`},
	} {
		typing(code, k.keyCode, k.texts[:1], k.texts[1:])
	}
	for code, k := range map[string]key{
		"NumpadMultiply": {keyCode: 106, text: "*"}, "NumpadAdd": {keyCode: 107, text: "+"}, "NumpadSubtract": {keyCode: 109, text: "-"},
		"NumpadDecimal": {keyCode: 110, text: "."}, "NumpadDivide": {keyCode: 111, text: "/"},
	} {
		name(key{key: k.text, code: code, keyCode: k.keyCode, location: 3, text: k.text}, code)
	}
	for names, keyCode := range map[string]int64{
		"Backspace": 8, "Tab \t": 9, "Pause": 19, "CapsLock": 20, "Escape Esc": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft Left": 37, "ArrowUp Up": 38, "ArrowRight Right": 39, "ArrowDown Down": 40, "PrintScreen": 44, "Insert": 45,
		"Delete Del": 46, "ContextMenu": 93, "NumLock": 144, "ScrollLock": 145, "AudioVolumeMute": 173, "AudioVolumeDown": 174,
		"AudioVolumeUp": 175, "MediaTrackNext": 176, "MediaTrackPrevious": 177, "MediaPlayPause": 179, "AltGraph": 225,
	} {
		all := strings.Split(names, " ")
		name(key{key: all[0], code: all[0], keyCode: keyCode}, all...)
	}
	for number := 1; number <= 12; number++ {
		code := "F" + strconv.Itoa(number)
		name(key{key: code, code: code, keyCode: int64(111 + number)}, code)
	}
	for names, k := range map[string]key{
		"Shift": {keyCode: 16, modifier: shift}, "Control Ctrl": {keyCode: 17, modifier: control},
		"Alt Option": {keyCode: 18, modifier: alt}, "Meta Cmd Command": {keyCode: 91, modifier: meta},
	} {
		all := strings.Fields(names)
		name(key{key: all[0], code: all[0] + "Left", keyCode: k.keyCode, location: 1, modifier: k.modifier}, append(all, all[0]+"Left")...)
		name(key{key: all[0], code: all[0] + "Right", keyCode: k.keyCode, location: 2, modifier: k.modifier}, all[0]+"Right")
	}
	name(key{key: "Enter", code: "Enter", keyCode: 13, text: "\r"}, "Enter", "Return", "\n", "\r")
	name(key{key: "Enter", code: "NumpadEnter", keyCode: 13, location: 3, text: "\r"}, "NumpadEnter")
	name(key{key: " ", code: "Space", keyCode: 32, text: " "}, "Space", " ")
	keys["controlormeta"] = keys["control"]
	if runtime.GOOS == "darwin" {
		keys["controlormeta"] = keys["meta"]
	}
	return keys
})

// lookUpKey takes Playwright's names in any case, and any single character.
func lookUpKey(name string) (key, error) {
	single := utf8.RuneCountInString(name) == 1
	lookup := name
	if !single {
		lookup = strings.ToLower(strings.TrimSpace(name))
	}
	if k, ok := layout()[lookup]; ok {
		return k, nil
	}
	if first, _ := utf8.DecodeRuneInString(name); single && unicode.IsPrint(first) && first != utf8.RuneError {
		return key{key: name, text: name}, nil
	}
	return key{}, fault.New(fault.InvalidArgument,
		"Unknown key: %.40q. Use a name such as Enter, Tab, Escape, ArrowDown, F2 or a, or a chord such as Control+a. To enter text, fill the field.", name)
}

const maxChordKeys = 8

// parseChord splits Control+Shift+a. A plus sign with no name before it is the key itself.
func parseChord(chord string) ([]key, error) {
	var keys []key
	for rest := chord; ; {
		end := len(rest)
		if plus := strings.IndexByte(rest[min(1, len(rest)):], '+'); plus >= 0 {
			end = plus + 1
		}
		k, err := lookUpKey(rest[:end])
		if err != nil {
			return nil, err
		}
		if keys = append(keys, k); len(keys) > maxChordKeys {
			return nil, fault.New(fault.Limit, "a chord has at most %d keys. Press them in turn.", maxChordKeys)
		}
		if end == len(rest) {
			return keys, nil
		}
		rest = rest[end+1:]
	}
}

// CheckChord refuses a chord that Press would, so that a batch of steps can fail before the first runs.
func CheckChord(chord string) error {
	_, err := parseChord(chord)
	return err
}

// macCommands are the shortcuts that macOS handles outside the page, so CDP must name them.
var macCommands = map[string]string{
	"KeyA": "selectAll", "KeyC": "copy", "KeyV": "paste", "KeyX": "cut", "KeyZ": "undo",
	"ArrowLeft": "moveToLeftEndOfLine", "ArrowRight": "moveToRightEndOfLine",
	"ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument",
}

func editingCommands(k key, modifiers int64) []string {
	switch {
	case runtime.GOOS != "darwin":
		return nil
	case modifiers == meta|shift && k.code == "KeyZ":
		return []string{"redo"}
	case modifiers == meta && macCommands[k.code] != "":
		return []string{macCommands[k.code]}
	}
	return nil
}
