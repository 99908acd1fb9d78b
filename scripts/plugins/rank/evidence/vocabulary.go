package evidence

import "strings"

// The vocabularies are switches, not maps: they cost nothing when a module starts.

// isFrameworkID recognises the ids that UI libraries number in the order of rendering.
func isFrameworkID(id string) bool {
	// React's useId has written :r1:, «r1» and _r_1_.
	for i := 1; i+1 < len(id); i++ {
		if id[i]|0x20 != 'r' {
			continue
		}
		if rest := id[i+2:]; id[i-1] == ':' && strings.Contains(rest, ":") || strings.HasSuffix(id[:i], "«") ||
			id[i-1] == '_' && id[i+1] == '_' && strings.Contains(rest, "_") {
			return true
		}
	}
	return hasDigit(id) && hasAnyPrefix(id,
		"ember", "mui-", "radix-", "headlessui-", "react-aria", "react-select-", "react-tabs-", "downshift-", "rc_", "rc-",
		"ui-id-", "ext-gen", "ext-comp-", "ext-element-", "yui_", "yui-gen", "gwt-uid-", "mat-", "cdk-", "ng-", "ngb-",
		"el-id-", "pv_id_", "pr_id_", "pn_id_", "v-", "__BVID__", "reka-", "bits-", "base-ui-", "floating-ui-", "tippy-",
		"select2-", "j_id", "uid-", "uid_", "id-", "id_", "__", "mantine-", "fui-", "jp-id-", "tab-key-", "aria-", "ooui-")
}

// isStyleEngineClass recognises the classes of CSS-in-JS libraries and of scoped styles.
func isStyleEngineClass(name string) bool {
	prefix, rest, found := strings.Cut(name, "-")
	if !found {
		return strings.HasPrefix(name, "jss") && hasDigit(name) || isShortHash(name)
	}
	switch prefix {
	case "css", "svelte", "astro", "emotion", "tss", "mantine":
		hash, _, _ := strings.Cut(rest, "-")
		return hasDigit(hash) || len(hash) >= 5 && len(hash) <= 8 && (rarePairs(hash) > 0 || strings.ToLower(hash) != hash || prefix == "css")
	case "jsx", "jss", "makeStyles", "ng":
		return hasDigit(rest)
	}
	return strings.HasPrefix(name, "Mui") && isDigit(name[len(name)-1]) && strings.Count(name, "-") > 1
}

// IsComponentID recognises the class that styled-components gives a component. As many hashes follow in
// the attribute as there are such classes, and some of those read like words.
func IsComponentID(class string) bool {
	hash, isBare := strings.CutPrefix(class, "sc-")
	if !isBare {
		return strings.Contains(class, "-sc-")
	}
	return hasDigit(hash) || len(hash) >= 5 && len(hash) <= 7 && (rarePairs(hash) > 0 || strings.ToLower(hash) != hash)
}

// isShortHash recognises the few letters of mixed case that styled-components makes for each set of styles.
func isShortHash(name string) bool {
	return len(name) >= 5 && len(name) <= 7 && !strings.ContainsAny(name, "_0123456789") && !readsAsName(name)
}

// isToolName reports whether a word names the tool that made a value, and so says nothing of the element.
func isToolName(word string) bool {
	switch word {
	case "css", "sc", "svelte", "astro", "emotion", "tss", "jsx", "jss", "makeStyles", "ng", "tns", "radix", "mui", "mantine",
		"headlessui", "react", "aria", "ember", "ext", "gen", "uid", "id", "r", "R", "BVID", "reka", "yui", "gwt", "ooui":
		return true
	}
	return false
}

func isTermWithDigits(word string) bool {
	switch word {
	case "h1", "h2", "h3", "h4", "h5", "h6", "i18n", "l10n", "a11y", "oauth2", "OAuth2", "utf8", "base64", "html5", "css3",
		"s3", "ec2", "k8s", "md5", "sha1", "sha256", "mp3", "mp4", "ipv4", "ipv6", "select2", "oas3", "web3":
		return true
	}
	return false
}

func isShortWord(hump string) bool {
	var lower [3]byte
	for i := range len(hump) {
		lower[i] = hump[i] | 0x20
	}
	switch string(lower[:len(hump)]) {
	case "is", "in", "on", "to", "of", "by", "or", "at", "as", "up", "no", "go", "do", "my", "me", "ok", "id", "ui", "js", "px",
		"btn", "img", "txt", "src", "msg", "lbl", "ctl", "dlg", "hdr", "svg", "pdf", "csv", "css", "xml", "rss", "sms", "faq",
		"tbl", "chk", "ddl", "frm", "pwd", "nav", "std", "cfg", "ctx", "dsp", "mui":
		return true
	}
	return false
}

// isState reports whether a class tells what is happening to an element rather than what it is.
func isState(name string) bool {
	if hasAnyPrefix(name, "is-", "is_", "has-", "ng-", "Mui-", "ui-state-", "v-enter", "v-leave", "oddRow", "evenRow", "odd-", "even-") ||
		hasAnyPrefix(name, "active-", "selected-", "current-") || strings.Contains(name, "-mod-") {
		return true
	}
	name = strings.TrimRight(name, "_-")
	last := name[strings.LastIndexAny(name, "-_")+1:]
	whole := len(last) == len(name)
	for at := len(last) - 1; at > 0; at-- {
		if isUpper(last[at]) && isLower(last[at-1]) {
			last, whole = last[at:], last[:at] == "is"
			break
		}
	}
	switch strings.ToLower(last) {
	case "active", "inactive", "selected", "unselected", "current", "opened", "closed", "expanded", "collapsed", "checked",
		"unchecked", "disabled", "enabled", "focus", "focused", "blurred", "hover", "hovered", "pressed", "visible", "invisible", "hidden",
		"shown", "showing", "loading", "loaded", "lazyloaded", "busy", "pending", "valid", "invalid", "dirty", "pristine",
		"touched", "untouched", "dragging", "highlighted", "animating", "entering", "entered", "leaving", "stuck", "scrolled",
		"visited", "unread", "toggled", "odd", "even", "hydrated", "initialized", "completed", "editing":
		return true
	case "open", "show", "hide", "on", "off", "in", "first", "last", "ready", "done", "empty", "error":
		// These also name purposes, as in btn-open and icon-last.
		return whole || strings.Contains(name, "--") || last == "open" && !hasAnyInfix(name, "btn", "button", "icon", "fa-")
	}
	return false
}

func isVariant(name string) bool {
	prefix, look := "btn", name
	if at := strings.LastIndexByte(name, '-'); at >= 0 {
		prefix, look = strings.TrimRight(name[:at], "-"), name[at+1:]
	}
	switch look {
	case "primary", "secondary", "default", "quiet", "muted", "subtle", "ghost", "plain", "outlined", "light", "dark", "danger":
		return prefix == "btn" || prefix == "button" || prefix == "btn-outline"
	}
	return false
}

// isUtility reports whether a class sets one aspect of an element's looks, as those of Tailwind and Bootstrap do.
func isUtility(name string) bool {
	if strings.ContainsAny(name, ":[/!.@") {
		return true
	}
	prefix, rest, found := strings.Cut(strings.TrimPrefix(name, "-"), "-")
	if !found {
		switch name {
		case "flex", "grid", "block", "inline", "contents", "relative", "absolute", "fixed", "sticky", "static", "truncate",
			"italic", "bold", "underline", "uppercase", "lowercase", "capitalize", "border", "rounded", "shadow", "outline",
			"ring", "transition", "transform", "grow", "shrink", "clearfix", "cf", "clear", "left", "right", "center", "small",
			"large", "col", "group", "peer", "antialiased", "nowrap", "fade", "fl", "fr":
			return true
		}
		return false
	}
	switch prefix {
	case "m", "mx", "my", "mt", "mr", "mb", "ml", "ms", "me", "p", "px", "py", "pt", "pr", "pb", "pl", "ps", "pe", "w", "h", "z",
		"g", "d", "top", "right", "bottom", "left", "size", "text", "col", "row", "order", "offset", "grid", "items", "content",
		"self", "place", "object", "line", "list", "inline", "space", "from", "to", "via", "select", "scale", "position", "btn",
		"fill", "stroke", "fa", "pure", "large", "medium", "small", "no", "is", "not":
		return isUtilityValue(rest)
	case "u", "tw", "bg", "flex", "gap", "justify", "align", "font", "fw", "fs", "leading", "tracking", "border", "rounded",
		"shadow", "ring", "opacity", "overflow", "whitespace", "cursor", "pointer", "transition", "duration", "ease", "delay",
		"translate", "rotate", "min", "max", "inset", "float", "pull", "shrink", "grow", "basis", "divide", "outline", "sr",
		"aspect", "animate", "backdrop", "hidden", "visible":
		return true
	}
	return false
}

func isUtilityValue(value string) bool {
	first, _, _ := strings.Cut(value, "-")
	switch first {
	case "xs", "sm", "md", "lg", "xl", "xxl", "base", "auto", "full", "screen", "fit", "min", "max", "px", "none", "x", "y", "fw",
		"left", "right", "center", "start", "end", "between", "stretch", "baseline", "flex", "block", "inline", "grid", "cols",
		"rows", "span", "cover", "contain", "white", "black", "muted", "bold", "nowrap", "wrap", "relative", "absolute",
		"current", "transparent", "ellipsis", "truncate", "uppercase", "underline", "unstyled", "clamp", "solid", "regular":
		return true
	}
	return value != "" && (isDigit(value[0]) || isDigit(value[len(value)-1]))
}

func isAssetExtension(extension string) bool {
	switch extension {
	case "js", "mjs", "css", "png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "ico", "woff2", "mp4":
		return true
	}
	return false
}

// isVolatileParameter reports whether a query parameter differs between visits or builds.
func isVolatileParameter(key string) bool {
	switch key {
	case "_", "t", "ts", "timestamp", "ver", "cb", "nonce", "_wpnonce", "sid", "sig", "gclid", "fbclid", "rand", "expires":
		return true
	}
	return strings.HasPrefix(key, "utm_")
}

func hasAnyInfix(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// IsPassing reports whether a data attribute, named without its prefix, holds a state, a place or a framework's notes.
func IsPassing(name string) bool {
	if isState(name) || hasAnyPrefix(name, "v-", "react", "radix-", "headlessui-", "ember", "styled", "emotion", "astro-", "popper") {
		return true
	}
	switch name[strings.LastIndexByte(name, '-')+1:] {
	case "state", "status", "index", "idx", "position", "pos", "order", "count", "time", "timestamp", "date", "width", "height",
		"side", "align", "placement", "theme", "ved", "nonce", "token", "hash", "version", "uid", "guid", "size", "srcset":
		return true
	}
	return false
}
