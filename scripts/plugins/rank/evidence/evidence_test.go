package evidence

import (
	"strings"
	"testing"
)

func TestVerdicts(t *testing.T) {
	for _, group := range []struct {
		judge  func(string) Judgement
		want   Verdict
		values string
	}{
		{ID, Stable, "search main-nav userMenu btnSave txtUserName oauth2-login i18n 搜索按钮 red-ui-header-button-deploy user[email] " +
			"operations-pets-listPets firstHeading HTMLEditor mw-searchButton embers step2form myBtn isOpenNow checkout downloadPDF lightbox"},
		{ID, Numbered, "item-3 tab2 cite_note-12 address_line1 post-104233 row-12 tab-2-panel p-12 wp-post-12 sku-104233"},
		{ID, Generated, ":r1: :R2d6: «r5» _r_1a_ radix-:r3:-trigger ember412 mui-7 react-select-3-input ui-id-4 xy-12-input mce_0 mat-input-0 " +
			"550e8400-e29b-41d4-a716-446655440000 a8f3k2x9 btn-9fA3kZ field_1700000000000 headlessui-menu-button-1 el-3f9a1c field-9mdrrirt QFasYOA= ko/fbiM="},
		{ID, Private, "user-ann@example.com row-«redacted»"},
		{Class, Variant, "btn-primary button--danger quiet"},
		{Class, Stable, "nav-primary nav-link card__title card--featured jp-Toolbar MuiButton-root opblock-summary-control " +
			"btn-open tc-btn-invisible-icon text-editor select-box list-item navBar dropdown-toggle story__byline sc-header"},
		{Class, Generated, "css-1q2w3e css-vurnku sc-bdVaJa kXyZab sc-EgOXT dMonpe jss42 jsx-2947163892 svelte-1x7kq2 Card_title__x7K-q " +
			"_title_1x7kq_12 _3xYzA x1n2onr6 ng-tns-c12-3 makeStyles-root-12 Header-sc-1x7kq2-0 styles-module--link--3fK9a"},
		{Class, Utility, "flex mt-4 -mx-2 px-2.5 md:flex w-[32px] w-1/2 text-sm text-gray-500 bg-white col-md-6 d-none items-center btn-lg"},
		{Class, State, "active opened open is-open isOpen tab--selected nav-item-active jp-mod-current Mui-focused ng-dirty oddRow current-menu-item menuExpanded"},
		{Link, Stable, "/cart /orders/17 #pricing #/pets/list /search?q=shoes https://example.com/@ann /img/logo.svg /watch?v=dQw4w9WgXcQ"},
		{Link, Generated, "/img/logo.3f9a1c2b.svg /news?utm_source=home #:r1:"},
		{Link, Private, "mailto:ann@example.com /out?token=«redacted» /out?token=%C2%ABredacted%C2%BB /u?to=ann%40example.com"},
		{Link, Empty, "# javascript:void(0) data:image/png;base64,AAAA"},
	} {
		for value := range strings.FieldsSeq(group.values) {
			if got := group.judge(value).Verdict; got != group.want {
				t.Errorf("%q: verdict %d, want %d", value, got, group.want)
			}
		}
	}
}

func TestStems(t *testing.T) {
	for _, c := range []struct {
		judge       func(string) Judgement
		value, want string
	}{
		{Class, "Card_title__x7K-q", "Card_title__"},
		{Class, "_title_1x7kq_12", "_title_"},
		{Class, "Header-sc-1x7kq2-0", "Header-"},
		{Class, "css-1q2w3e-MuiButton-root", "-MuiButton-root"},
		{Class, "Tab_active__x7Kq2", ""},
		{Class, "css-1q2w3e", ""},
		{Class, "sc-dIsUp", ""},
		{ID, "react-tabs-12", ""},
		{ID, "radix-:r3:-trigger", ":-trigger"},
		{ID, "user-menu-8f3a2c", "user-menu-"},
		{ID, "ember412", ""},
		{Label, "Cart, 3 items", "Cart"},
		{Label, "Signed in as ann@example.com", "Signed in as"},
		{Label, "Close", ""},
		{Link, "/logout?csrf=«redacted»", "/logout?"},
		{Link, "/img/logo.3f9a1c2b.svg", "/img/logo."},
	} {
		if got := c.judge(c.value).Stem; got != c.want {
			t.Errorf("%q: stem %q, want %q", c.value, got, c.want)
		}
	}
}

func FuzzStemIsPartOfTheValue(f *testing.F) {
	for _, seed := range []string{"Card_title__x7K-q", "_a_1x7kq_1", "Cart 3", "/a.3f9a1c2b.js?t=1", "«redacted»", "-", "#"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, judge := range []func(string) Judgement{ID, Class, Label, Link} {
			if stem := judge(value).Stem; !strings.Contains(value, stem) || strings.Contains(stem, redacted) {
				t.Errorf("%q has the stem %q", value, stem)
			}
		}
	})
}

func TestShortcutsInLabels(t *testing.T) {
	for label, want := range map[string]Judgement{
		"Save (Ctrl+S)": {Shortcut, "Save ("}, "Save <ctrl-alt-1>": {Shortcut, "Save <"}, "Save — Cmd + S": {Shortcut, "Save — "},
		"Save ⌘S": {Shortcut, "Save "}, "Copy (Shift-Ctrl-C)": {Shortcut, "Copy ("}, "Send (Shift-Enter)": {Shortcut, "Send ("},
		"Night shift": {}, "Add alt-text": {}, "Edit meta-data": {}, "Ctrl+S": {}, "Mail ann@example.com (Ctrl+M)": {Private, "Mail"},
	} {
		if got := Label(label); got != want {
			t.Errorf("%q is %v, want %v", label, got, want)
		}
	}
}
