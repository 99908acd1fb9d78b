package main

import "context"

// These are editors and a grid, with many controls side by side.

var summernote = app{
	name: "Summernote", versions: [2]string{"0.8.20", "0.9.1"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "summernote", version, `<link rel=stylesheet href=dist/summernote-lite.min.css><div id=app><p>Ferns like shade.</p></div>`+
			`<script src=jquery/dist/jquery.min.js></script><script src=dist/summernote-lite.min.js></script>`+
			`<script>$("#app").summernote({height: 300})</script>`, [2]string{"jquery", "3.7.1"})
	},
	scenes: []string{
		`await shown(".note-toolbar")`,
		`await click(".note-style button")`,
		`await click(".note-para .dropdown-toggle")`,
		`await click("button:has(.note-icon-link)"); await shown(".note-link-url")`,
		`await click(".note-modal .close"); await click("button:has(.note-icon-picture)"); await shown(".note-image-url")`,
	},
	identify: `(e, label) => {
		const where = [e.closest(".note-modal")?.ariaLabel, !e.closest(".note-dropdown-menu"), e.localName].join();
		return [label && where + label, where + e.type + e.classList[0]];
	}`,
	labels: [][2]string{{".sn-checkbox-open-in-new-window input", ".sn-checkbox-open-in-new-window input"}, {".sn-checkbox-use-protocol input", ""}},
}

var sunEditor = app{
	name: "SunEditor", versions: [2]string{"2.30.7", "3.3.3"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		own := map[byte][2]string{'2': {"dist/css", `buttonList: [[...tools, "formatBlock", "hiliteColor", "horizontalRule"]]`},
			'3': {"dist", `plugins: SUNEDITOR.plugins, buttonList: [[...tools, "blockStyle", "backgroundColor", "hr"]]`}}[version[0]]
		return l.serveStatic(ctx, "suneditor", version, `<link rel=stylesheet href=`+own[0]+`/suneditor.min.css>`+
			`<textarea id=text style="width: 100%">Ferns like shade.</textarea><script src=dist/suneditor.min.js></script><script>`+
			`const tools = ("undo redo font blockquote bold underline italic strike subscript superscript fontColor removeFormat outdent indent `+
			`align list lineHeight table link image video fullScreen showBlocks codeView preview print").split(" ");`+
			`SUNEDITOR.create(text, {`+own[1]+`})</script>`)
	},
	scenes: []string{
		`await shown(".se-toolbar")`,
		`await click("[data-command=align]")`,
		`await click("[data-command=formatBlock], [data-command=blockStyle]")`,
		`await click("[data-command=link]")`,
	},
	identify: `(e, label) => {
		const where = [!e.closest(".se-list-layer"), !e.closest("form"), e.localName].join();
		const tip = (e.querySelector(".se-tooltip-text")?.firstChild ?? e).textContent.replace(/\(.*/, "").trim().toLowerCase();
		const field = e.closest("label, .se-dialog-form, .se-modal-form")?.textContent;
		return [tip && where + tip, label && where + label, field && where + e.type + field];
	}`,
	labels: [][2]string{
		{"[data-command=hiliteColor]", "[aria-label='Background color']"},
		{"._se_link_url", ".se-input-url"},
		{"._se_link_text", "._se_display_text"},
		{".se-btn-list[title='Normal (DIV)'], .se-btn-list[title=Code]", ""},
	},
}

var vditor = app{
	name: "Vditor", versions: [2]string{"3.4.7", "4.0.0"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "vditor", version, `<link rel=stylesheet href=dist/index.css><div id=app></div><script src=dist/index.min.js></script>`+
			`<script>new Vditor("app", {cdn: location.origin, lang: "en_US", height: 400, value: "Ferns like shade."})</script>`)
	},
	scenes: []string{
		`await shown(".vditor-reset", "Ferns")`,
		`await click("[data-type=headings]")`,
		`await click("[data-type=edit-mode]")`,
		`await click("[data-type=more]")`,
	},
	identify: `(e, label) => {
		const where = [!e.closest(".vditor-hint, .vditor-panel"), e.localName].join();
		return [label && where + label.replace(/ *<.*>$/, ""), e.querySelector("use") && where + e.querySelector("use").href.baseVal, where + e.type];
	}`,
}

var excalidraw = app{
	name: "Excalidraw", versions: [2]string{"0.8.0", "0.17.6"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "@excalidraw/excalidraw", version, `<div id=app style="height: 700px"></div>`+
			`<script>EXCALIDRAW_ASSET_PATH = "/dist/"</script><script src=react/umd/react.production.min.js></script>`+
			`<script src=react-dom/umd/react-dom.production.min.js></script><script src=dist/excalidraw.production.min.js></script>`+
			`<script>ReactDOM.render(React.createElement(window.ExcalidrawLib?.Excalidraw ?? Excalidraw.default), app)</script>`,
			[2]string{"react", "17.0.2"}, [2]string{"react-dom", "17.0.2"})
	},
	scenes: []string{
		`await shown("label[title^=Rectangle]")`,
		`await click("label[title^=Rectangle]")`,
		`await click("label[title^=Arrow]")`,
		`await click("label[title^=Text]")`,
	},
	identify: `(e, label) => {
		const title = e.closest("[title]")?.title.split(" —")[0].toLowerCase(), group = e.closest("fieldset")?.querySelector("legend")?.textContent;
		return [title && [group, e.localName, title].join(), label && e.localName + label, e.type === "range"];
	}`,
	labels: [][2]string{
		{"button[aria-label=Library]", "input[aria-label=Library]"},
		// These went into a menu or a popover, which is not open. The fills show only once there is a background.
		{".App-menu_top [aria-labelledby=canvasActions-title] :is(button, input), .color-picker-input, input[name=fill]", ""},
	},
}

var agGrid = app{
	name: "AG Grid", versions: [2]string{"24.1.0", "36.3.0"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "ag-grid-community", version, `<div id=app class=ag-theme-alpine style="height: 500px"></div>`+
			`<script src=dist/ag-grid-community.min.js></script><script>const options = {`+
			`rowData: Array.from({length: 40}, (_, n) => ({name: ["Fern", "Ivy", "Palm", "Aloe", "Moss"][n % 5], price: 7 + n, shop: "Leeds"})),`+
			`pagination: true, paginationPageSize: 5, rowSelection: "multiple", defaultColDef: {sortable: true, filter: true, floatingFilter: true},`+
			`columnDefs: [{field: "name", checkboxSelection: true, headerCheckboxSelection: true}, {field: "price", filter: "agNumberColumnFilter"}, {field: "shop"}]};`+
			`agGrid.createGrid ? agGrid.createGrid(app, options) : new agGrid.Grid(app, options)</script>`)
	},
	scenes: []string{`await shown(".ag-row")`},
	identify: `(e, label) => {
		const where = [e.closest(".ag-row")?.getAttribute("row-index"), e.closest("[aria-colindex]")?.ariaColIndex,
			e.closest(".ag-floating-filter, .ag-header-cell")?.matches(".ag-floating-filter")].join();
		return [[where, e.localName, e.role, e.type].join(), label && where + label];
	}`,
	labels: [][2]string{{".ag-header-row-column > [role=columnheader]", ".ag-header-row-column [role=columnheader]"}},
}
