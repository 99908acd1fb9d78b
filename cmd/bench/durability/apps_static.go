package main

import "context"

// These apps need no server of their own.

func swaggerUI(from, to string) app {
	return app{
		name: "Swagger UI", versions: [2]string{from, to},
		serve: func(ctx context.Context, l *lab, version string) (server, error) {
			return l.serveStatic(ctx, "swagger-ui-dist", version, `<link rel=stylesheet href=swagger-ui.css><div id=app></div>`+
				`<script src=swagger-ui-bundle.js></script>`+
				`<script>SwaggerUIBundle({url: "/page/spec.json", dom_id: "#app", validatorUrl: null, docExpansion: "full"})</script>`)
		},
		scenes: []string{
			`await shown(".try-out__btn")`,
			`for (let n = 0; n < 3; n++) await click(".try-out__btn", "Try it out")`,
			`await click(".btn.authorize")`,
		},
		identify: `(e, label) => {
			const where = [e.closest(".opblock")?.id, e.closest("[data-param-name]")?.dataset.paramName, e.closest("[data-code]")?.dataset.code,
				e.closest(".model-container")?.id, e.closest(".auth-container")?.querySelector("code")?.textContent].join();
			return [where + label, where + e.localName + e.classList[0]];
		}`,
		labels: [][2]string{
			{".model-box > span.pointer:has(.model)", ".model-box > .model-box-control"}, // it was put in a button
			{".opblock-summary-control", ".opblock-summary-control"},                     // its aria-label went to a new button
		},
	}
}

var redoc = app{
	name: "Redoc", versions: [2]string{"2.0.0", "2.5.2"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "redoc", version, `<redoc spec-url=/page/spec.json></redoc><script src=bundles/redoc.standalone.js></script>`)
	},
	scenes: []string{
		`await shown("h2", "List plants")`,
		`await click("label", "plants"); await click("button", "200"); await click("button:has(.http-verb)")`,
	},
	identify: `(e, label) => {
		const section = e.closest("[data-section-id]"), where = section?.dataset.sectionId ?? e.closest("[data-item-id]")?.dataset.itemId;
		const same = [...(section ?? e.parentElement).querySelectorAll(e.localName)].filter((other) => other.textContent === e.textContent);
		return [[!section, where, e.localName, e.textContent, same.indexOf(e), same.length].join(), [!section, where, e.localName, label].join(),
			[!section, where, e.localName, e.role].join()];
	}`,
	labels: [][2]string{{"li li > label", "li li:has(> label)"}}, // the role of a menu item went from the label to its li
}

var jodit = app{
	name: "Jodit", versions: [2]string{"3.4.29", "4.18.7"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		build := map[byte]string{'3': "build/jodit.min", '4': "es2021/jodit.fat.min"}[version[0]]
		return l.serveStatic(ctx, "jodit", version, `<link rel=stylesheet href=`+build+`.css><textarea id=text>Ferns like shade.</textarea>`+
			`<script src=`+build+`.js></script><script>new Jodit("#text", {toolbarAdaptive: false})</script>`)
	},
	scenes: []string{
		`await shown(".jodit-toolbar-button_link")`,
		`await click(".jodit-toolbar-button_link button")`,
		`await click(".jodit-toolbar-button_paragraph .jodit-toolbar-button__trigger")`,
		`await click(".jodit-toolbar-button_image button")`,
		`await click(".jodit-toolbar-button_fontsize .jodit-toolbar-button__trigger")`,
	},
	identify: `(e, label) => {
		const tool = e.closest("[data-ref]")?.dataset.ref, where = [!e.closest(".jodit-popup"), e.localName, e.type].join();
		return [tool && where + tool, where + e.textContent.trim(), where + e.name, where + e.closest(".jodit-status-bar")?.localName];
	}`,
}

var grapesJS = app{
	name: "GrapesJS", versions: [2]string{"0.17.29", "0.22.16"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "grapesjs", version, `<link rel=stylesheet href=dist/css/grapes.min.css><div id=app><a class=more>Ferns</a><p>Shade</p></div>`+
			`<script src=dist/grapes.min.js></script><script>editor = grapesjs.init({container: "#app", fromElement: true, storageManager: false, telemetry: false})</script>`)
	},
	scenes: []string{
		`await shown(".gjs-pn-btn"); await settled(1500); editor.select(editor.getWrapper().components().at(0)); await click(".gjs-sm-title, .gjs-sm-sector-title", "General")`,
		`await click(".gjs-sm-title, .gjs-sm-sector-title", "Dimension"); await click(".gjs-sm-title, .gjs-sm-sector-title", "Typography")`,
		`await click(".gjs-pn-views .gjs-pn-btn:nth-child(2)")`,
		`await click(".gjs-pn-views .gjs-pn-btn:nth-child(3)")`,
	},
	identify: `(e, label) => {
		const field = e.closest(".gjs-sm-property, .gjs-trt-trait, .gjs-layer");
		const name = field && (/property__(\S+?)(-sub)?( |$)/.exec(field.className)?.[1] ?? field.querySelector(".gjs-label, .gjs-layer-name").textContent);
		return [name && [name, e.localName, e.type === "radio" && e.value, e.classList[0]].join(), name && name + e.localName, e.id, !name && e.classList[0]];
	}`,
	labels: [][2]string{
		{".gjs-toolbar-item", ".gjs-toolbar-item"},
		{".gjs-layer__t-wrapper > div > [data-toggle-select]", ".gjs-layer__t-wrapper > [data-toggle-select]"},
		{".gjs-layer__t-wrapper > .gjs-layer-vis", ".gjs-layer__t-wrapper > div > div > .gjs-layer-vis"},
	},
}

var tinyMCE = app{
	name: "TinyMCE", versions: [2]string{"5.10.9", "8.11.1"},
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
	name: "JSON Editor", versions: [2]string{"5.34.0", "10.4.3"},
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
	name: "Stoplight Elements", versions: [2]string{"7.0.0", "9.0.25"},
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
