package ranker

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/treetest"
)

func TestBackups(t *testing.T) {
	long := "Undo the last change that was made to this document"
	expectBest(t, map[string]string{
		other + `<button it aria-label="Next page" class="btn nextPage">`: `:is([aria-label="Next page"], .nextPage)`,
		other + `<button it title="Undo (Ctrl+Z)" data-command=undo>`:     `:is([data-command="undo"], [title^="Undo ("])`,
		other + `<button it aria-label=Apply title="Apply changes">`:      `:is([aria-label="Apply"], [title="Apply changes"])`,
		`<p><input><p id=row-tax class="row row--tax"><input it>`:         `:is(#row-tax, .row--tax) input`,
		`<p><input><p id=row-tax class=row--tax><input><input it>`:        `:is(#row-tax, .row--tax) > input:nth-of-type(2):nth-last-of-type(1)`,
		other + `<button it title="Undo (Ctrl+Z)" class=tool-undo>`:       `:is(.tool-undo, [title^="Undo ("])`,

		// What an author chose as a handle stays plain, and so does what nobody acts on.
		other + `<button it data-testid=save class=save>`:   `[data-testid="save"]`,
		other + `<button it id=save class=save>`:            `#save`,
		other + `<button it name=save class=save>`:          `button[name="save"]`,
		`<a href=/a>a</a><a it href=/cart class=cart>b</a>`: `a[href="/cart"]`,
		`<p><input><p data-testid=tax class=tax><input it>`: `[data-testid="tax"] input`,
		`<p>a<p it aria-label=Total class=total>b`:          `[aria-label="Total"]`,

		// These could pass to another control.
		other + `<button it aria-label="Approve request" class=request-action>`: `[aria-label="Approve request"]`,
		other + `<button it aria-label="Fern options" class=options>`:           `[aria-label="Fern options"]`,
		other + `<button it aria-label="Delete notes.txt" class=delete>`:        `[aria-label="Delete notes.txt"]`,
		other + `<button it aria-label=Print class=blueprint>`:                  `[aria-label="Print"]`,
		other + `<button it aria-label=Approve title="Main action">`:            `[aria-label="Approve"]`,
		`<p><input><p id=billing class=billing><input it>`:                      `#billing input`,
		other + `<button it aria-label="Save draft" class=main-action>`:         `[aria-label="Save draft"]`,
		other + `<button it aria-label="Delete Fern" class=delete>`:             `[aria-label="Delete Fern"]`,
		other + `<button it aria-label="Delete Fern" title=Delete>`:             `[aria-label="Delete Fern"]`,
		other + `<button it aria-label="Submit order" type=submit>`:             `[aria-label="Submit order"]`,
		other + `<button it aria-label=Open class=is-open>`:                     `[aria-label="Open"]`,
		`<button class=close></button><button it aria-label=Close class=close>`: `[aria-label="Close"]`,
		`<p><input><p id=user-menu class=drop-menu><input it>`:                  `#user-menu input`,

		other + `<button it title=Cut>Cut`:                          `:is([title="Cut"], [aria-label="Cut"])`,
		`<button title=Cut></button><a it href=# title=Cut>Cut</a>`: `a:is([title="Cut"], [aria-label="Cut"])`,
		`<button aria-label=Cut></button><button it title=Cut>Cut`:  `[title="Cut"]`,
		other + `<button it title="Keeps your work">Save`:           `[title="Keeps your work"]`,
		other + `<button it title="` + long + `">` + long:           `[title="` + long + `"]`,
	})
}

func TestABackupIsMentioned(t *testing.T) {
	tree := treetest.Parse(other + `<button it aria-label=Undo class=undo>`)
	ranking := Rank(tree)
	if reason := ranking.Get(ranking.Best(treetest.Marked(tree, "it")).Reason); reason != "accessibility label, with a backup" {
		t.Errorf("reason %q", reason)
	}
}

func TestWordsThatComeAndGoRankLow(t *testing.T) {
	panel := func(paragraphs int) string {
		return `<body><div class=panel></div><h2 id=news></h2><div it class=panel><a href=/help>Help</a>` + strings.Repeat(`<p>text</p>`, paragraphs)
	}
	expectBest(t, map[string]string{
		`<input><input it class=query placeholder="Try a name">`:         `.query`,
		`<input><input it placeholder="Try a name">`:                     `[placeholder="Try a name"]`,
		other + `<button it aria-label="Table <ctrl-M>">`:                `[aria-label^="Table <"]`,
		other + `<button it aria-label="Strike <ctrl-D>" data-type=del>`: `[data-type="del"]`,
		`<input><p id=tax><input it id=xy-12-input>`:                     `[id*="-input"]`,
		panel(1):   `div.panel:has(a[href="/help"])`,
		panel(100): `#news + div.panel`,
	})
}
