package main

import "context"

// Neither the ranker nor the check is tuned on these apps. One whose misses have led to a change is held out no more.

var froala = app{
	name: "Froala", versions: [2]string{"3.2.2", "5.4.0"}, heldOut: true,
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "froala-editor", version, `<link rel=stylesheet href=css/froala_editor.pkgd.min.css><div id=app><p>Ferns like shade.</p></div>`+
			`<script src=js/froala_editor.pkgd.min.js></script><script>new FroalaEditor("#app")</script>`)
	},
	scenes: []string{
		`await shown(".fr-toolbar")`,
		`await click("[data-cmd=moreParagraph]"); await click("[data-cmd=paragraphFormat]")`,
		`await click("[data-cmd=insertLink]")`,
	},
	identify: `(e, label) => {
		const where = [!e.closest(".fr-dropdown-menu"), !e.closest(".fr-popup"), e.localName].join();
		return [e.textContent.trim() && where + e.textContent.trim(), label && where + label, where + e.type + e.name];
	}`,
}

var quill = app{
	name: "Quill", versions: [2]string{"1.3.7", "2.0.3"}, heldOut: true,
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "quill", version, `<link rel=stylesheet href=dist/quill.snow.css><div id=app><p>Ferns like shade.</p></div>`+
			`<script src=dist/quill.js></script><script>new Quill("#app", {theme: "snow", modules: {toolbar: [`+
			`[{header: [1, 2, 3, false]}, {font: []}], ["bold", "italic", "underline", "strike"], ["blockquote", "code-block"],`+
			`[{list: "ordered"}, {list: "bullet"}], [{script: "sub"}, {script: "super"}], [{indent: "-1"}, {indent: "+1"}],`+
			`[{align: []}], ["link", "image", "video"], ["clean"]]}})</script>`)
	},
	scenes:   []string{`await shown(".ql-toolbar")`, `await click(".ql-header .ql-picker-label")`, `await click(".ql-align .ql-picker-label")`},
	identify: `(e) => [[e.closest(".ql-picker")?.classList[0], e.classList[0], e.value, e.matches(".ql-picker-item") && e.dataset.value].join()]`,
}

var easyMDE = app{
	name: "EasyMDE", versions: [2]string{"2.12.0", "2.21.0"}, heldOut: true,
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "easymde", version, `<link rel=stylesheet href=dist/easymde.min.css><textarea>Ferns like shade.</textarea>`+
			`<script src=dist/easymde.min.js></script><script>new EasyMDE({autoDownloadFontAwesome: false, spellChecker: false,`+
			`showIcons: ["strikethrough", "code", "table", "horizontal-rule", "clean-block", "undo", "redo"]})</script>`)
	},
	scenes:   []string{`await shown(".editor-toolbar")`},
	identify: `(e, label) => [label.replace(/ \(.*/, ""), e.localName + e.classList[0]]`,
}

var graphiQL = app{
	name: "GraphiQL", versions: [2]string{"1.4.8", "3.9.0"}, heldOut: true,
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "graphiql", version, `<link rel=stylesheet href=graphiql.min.css><div id=app style="height: 700px"></div>`+
			`<script src=react/umd/react.production.min.js></script><script src=react-dom/umd/react-dom.production.min.js></script>`+
			`<script src=graphiql.min.js></script><script>ReactDOM.createRoot(app).render(React.createElement(GraphiQL, `+
			`{fetcher: async () => ({data: {}}), schema: null, defaultQuery: "{ plants }"}))</script>`,
			[2]string{"react", "18.3.1"}, [2]string{"react-dom", "18.3.1"})
	},
	scenes:   []string{`await shown(".CodeMirror")`},
	identify: `(e, label) => [label && e.localName + label.split(" ")[0], e.localName + e.closest("section")?.ariaLabel]`,
	labels: [][2]string{
		{".docExplorerShow", "[aria-label='Show Documentation Explorer']"},
		{".variable-editor-title > div:first-child", "[data-name=variables]"},
	},
}

var dataTables = app{
	name: "DataTables", versions: [2]string{"1.10.21", "2.3.8"}, heldOut: true,
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		files := map[byte][2]string{'1': {"jquery.dataTables", "jquery.dataTables"}, '2': {"dataTables.dataTables", "dataTables"}}[version[0]]
		return l.serveStatic(ctx, "datatables.net", version, `<link rel=stylesheet href=datatables.net-dt/css/`+files[0]+`.min.css>`+
			`<table id=plants></table><script src=jquery/dist/jquery.min.js></script>`+
			`<script src=js/`+files[1]+`.min.js></script><script>$("#plants").DataTable({pagingType: "full_numbers",`+
			`data: Array.from({length: 50}, (_, n) => [["Fern", "Ivy", "Palm", "Aloe", "Moss"][n % 5], 7 + n, "Leeds"]),`+
			`columns: [{title: "Name"}, {title: "Price"}, {title: "Shop"}]})</script>`, [2]string{"jquery", "3.7.1"}, [2]string{"datatables.net-dt", version})
	},
	scenes: []string{`await shown("tbody td")`},
	identify: `(e) => [e.closest("th") && e.localName + e.closest("th").textContent, e.matches("a, button") && (e.ariaLabel ?? e.textContent),
		 e.matches("input, select") && e.localName]`,
}

var mirador = app{
	name: "Mirador", versions: [2]string{"3.0.0", "4.0.0"}, heldOut: true,
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "mirador", version, `<div id=app></div><script src=dist/mirador.min.js></script><script>`+
			`const manifest = {"@context": "http://iiif.io/api/presentation/2/context.json", "@id": "/herbal", "@type": "sc:Manifest", label: "Herbal",`+
			`sequences: [{canvases: ["Fern", "Ivy", "Palm"].map((label) => ({"@id": "/" + label, "@type": "sc:Canvas", label, width: 400, height: 300, images: []}))}]};`+
			`Mirador.viewer({id: "app", windows: [{id: "herbal", manifestId: "data:application/json," + encodeURIComponent(JSON.stringify(manifest))}]})</script>`)
	},
	scenes: []string{
		`await shown("h2", "Herbal")`,
		`await click("[aria-label='Toggle sidebar']")`,
		`await click("[aria-label='Index']")`,
		`await click("[aria-label='Workspace settings']"); await shown("[role=menuitem]")`,
	},
	identify: `(e, label) => [label && e.role + label, e.role === "menuitem" && label.replace(/^(show|hide) /, "")]`,
	labels:   [][2]string{{"button[aria-label^=Collapse][aria-label$=section]", "button[aria-label^=Collapse][aria-label$=section]"}},
}
