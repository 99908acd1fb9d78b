package main

import "context"

// The check is never tuned on these apps. One whose misses have led to a change belongs in apps.go.

var tinyMCE = app{
	name: "TinyMCE", versions: [2]string{"5.10.9", "8.11.1"}, heldOut: true,
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "tinymce", version, `<textarea>Ferns like shade.</textarea><script src=tinymce.min.js></script>`+
			`<script>tinymce.init({selector: "textarea", license_key: "gpl", plugins: "link lists table searchreplace image code wordcount",`+
			`toolbar: "undo redo | bold italic forecolor | alignleft aligncenter | bullist numlist | link image table | code"})</script>`)
	},
	scenes: []string{
		`await shown(".tox-tbtn"); await settled(2000)`,
		`await click(".tox-mbtn", "Edit"); await shown(".tox-menu")`,
		`await click(".tox-mbtn", "Format"); await shown(".tox-menu", "Bold")`,
		`await click(".tox-mbtn", "Table"); await shown(".tox-menu", "Row")`,
		`await click(".tox-mbtn", "Insert"); await click(".tox-collection__item", "Link"); await shown(".tox-dialog")`,
		`await click(".tox-dialog button", "Cancel"); await click(".tox-mbtn", "Insert"); await click(".tox-collection__item", "Image"); await shown(".tox-dialog")`,
		`await click(".tox-dialog button", "Cancel"); await click(".tox-mbtn", "Edit"); await click(".tox-collection__item", "Find"); await shown(".tox-dialog")`,
	},
	identify: `(e, label) => {
		const where = e.closest(".tox-menu, .tox-dialog__header, .tox-dialog__footer, .tox-dialog__body, .tox-menubar, .tox-statusbar")?.classList[0];
		const field = e.closest(".tox-form__group")?.querySelector("label")?.textContent;
		return [label && where + label, field && field + e.localName, e.textContent && where + (e.querySelector(".tox-collection__item-label") ?? e).textContent];
	}`,
	labels: [][2]string{
		{".tox-split-button", "button[aria-label='Text color Black']"},
		{".tox-statusbar__branding a", ".tox-statusbar__branding a"},
		{".tox-menu [title^='Find and']", ".tox-menu [aria-label^='Find and']"},
		{"[placeholder=Find]", "[data-mce-name=findtext]"},
		{"[placeholder='Replace with']", "[data-mce-name=replacetext]"},
	},
}

var jsonEditor = app{
	name: "JSON Editor", versions: [2]string{"5.34.0", "10.4.3"}, heldOut: true,
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "jsoneditor", version, `<link rel=stylesheet href=dist/jsoneditor.min.css><div id=app style="height: 600px"></div>`+
			`<script src=dist/jsoneditor.min.js></script><script>new JSONEditor(app, {modes: ["tree", "form", "text", "view"]},`+
			`{plants: [{name: "Fern", price: 12}, {name: "Ivy", price: 9}], open: true, colour: "#22aa55", owner: {city: "Leeds"}})</script>`)
	},
	scenes: []string{
		`await click(".jsoneditor-expand-all")`,
		`await click("button.jsoneditor-modes"); await shown(".jsoneditor-type-modes")`,
		`await click("tr:nth-child(2) button[class*=jsoneditor-contextmenu]"); await shown(".jsoneditor-duplicate")`,
		`await click("button.jsoneditor-sort"); await shown(".jsoneditor-modal")`,
		`await click(".pico-close"); await click("button.jsoneditor-transform"); await shown(".jsoneditor-modal")`,
	},
	identify: `(e, label) => {
		const row = e.closest("table.jsoneditor-tree > tbody > tr")?.rowIndex, modal = !!e.closest(".jsoneditor-modal");
		const kind = e.className.replace?.(/-button\b|\bjsoneditor-(default|selected|empty)\b/g, "").trim();
		return [e.id, [row, modal, e.localName, kind, e.textContent].join(), [row, modal, e.localName, label].join()];
	}`,
}

var stoplight = app{
	name: "Stoplight Elements", versions: [2]string{"7.0.0", "9.0.25"}, heldOut: true,
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "@stoplight/elements", version, `<link rel=stylesheet href=styles.min.css><script src=web-components.min.js></script>`+
			`<elements-api apiDescriptionUrl=/page/spec.json router=hash layout=sidebar></elements-api>`)
	},
	scenes: []string{
		`await shown("h4"); location.hash = "/operations/listPlants"; await shown("h1", "List plants")`,
		`location.hash = "/operations/placeOrder"; await shown("h1", "Place an order")`,
		`location.hash = "/operations/cancelOrder"; await shown("h1", "Cancel an order")`,
	},
	identify: `(e, label) => [e.hash, e.textContent && e.role + e.textContent, e.localName + label]`,
	labels: [][2]string{
		{"button.sl-bg-primary", "button.sl-bg-primary"},
		{"button:has([data-icon=copy])", ".sl-panel__titlebar:has([aria-label='Request Sample Language']) > .sl-button"},
		// These panels became plain sections, which do not fold.
		{".sl-panel:has(.HttpOperation__Parameters) > .sl-panel__titlebar, [role=tabpanel] .sl-panel__titlebar, .sl-panel__titlebar:has(.sl-text-danger)", ""},
	},
}
