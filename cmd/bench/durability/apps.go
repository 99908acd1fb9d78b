package main

import (
	"context"
	"path/filepath"
)

var apps = []app{
	swaggerUI("3.38.0", "5.10.5"), swaggerUI("4.15.5", "5.36.0"), nodeRED, tiddlyWiki, redoc, jupyterLab,
	jodit, grapesJS, tinyMCE, jsonEditor, stoplight, ckEditor, tabulator, videoJS, fullCalendar,
	summernote, sunEditor, vditor, excalidraw, agGrid,
	froala, quill, easyMDE, graphiQL, dataTables, mirador,
}

var nodeRED = app{
	name: "Node-RED", versions: [2]string{"4.0.8", "5.0.7"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		dir, err := l.npm(ctx, "node-red", version)
		if err != nil {
			return server{}, err
		}
		return l.serveProgram(ctx, map[string]string{
			"settings.js": `module.exports = {uiHost: "127.0.0.1", flowFile: "flows.json", credentialSecret: false,
				telemetry: {enabled: false, updateNotification: false}, externalModules: {palette: {allowInstall: false}},
				editorTheme: {tours: false, palette: {catalogues: []}}}`,
			"flows.json": `[{"id": "a1b2c3d4e5f60718", "type": "tab", "label": "Orders"},
				{"id": "0f1e2d3c4b5a6978", "type": "http request", "z": "a1b2c3d4e5f60718", "name": "Fetch", "x": 200, "y": 100, "wires": [[]]}]`,
		}, "node", filepath.Join(dir, "red.js"), "-u", ".", "-s", "./settings.js", "-p", "{port}")
	},
	scenes: []string{
		`await shown(".red-ui-flow-node")`,
		`await click("#red-ui-header-button-sidemenu")`,
		`await click("#menu-item-import"); await shown("#red-ui-clipboard-dialog-cancel")`,
		`await click("#red-ui-clipboard-dialog-cancel"); RED.actions.invoke("core:show-user-settings"); await shown(".red-ui-tray")`,
		`await click(".red-ui-tray-toolbar button"); await settled(1000); RED.editor.edit(RED.nodes.node("0f1e2d3c4b5a6978")); await shown("#node-input-url")`,
	},
	identify: `(e, label) => [e.closest("[data-palette-type]")?.dataset.paletteType, e.id, label && e.parentElement.closest("[id]")?.id + label]`,
	labels: [][2]string{
		{".red-ui-tabs-add a", "[aria-label='Add flow']"},
		{"#red-ui-palette button:has(.fa-angle-double-up)", "[aria-label='Collapse all categories']"},
		{"#red-ui-palette button:has(.fa-angle-double-down)", "[aria-label='Expand all categories']"},
		{"#red-ui-tab-info-link-button", "button[aria-label='Information']"},
		{"#red-ui-tab-help-link-button", "button[aria-label='Help']"},
		{"#red-ui-tab-debug-link-button", "button[aria-label='Debug messages']"},
		{"#red-ui-tab-config-link-button", "button[aria-label='Configuration nodes']"},
		{"#red-ui-tab-info a, .red-ui-tab-link-button-menu", ""},
		{".red-ui-searchBox-opts", "[aria-label='Search options']"},
		{".red-ui-info-outline-item-control-lock", "button[aria-label='Lock']"},
		{".red-ui-help-tips-buttons a:has(.fa-refresh)", "[aria-label='Show next tip']"},
		{"a[href='#red-ui-settings-tab-view']", "a[href='#red-ui-settings-tab-view']"},
		{"button:has(+ #node-input-node-disabled)", "button:has(+ #node-input-node-disabled)"},
		{"#red-ui-sidebar-content button:has(.fa-book)", "#red-ui-sidebar button:has(.fa-book)"},
	},
}

var tiddlyWiki = app{
	name: "TiddlyWiki", versions: [2]string{"5.2.1", "5.4.1"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		dir, err := l.npm(ctx, "tiddlywiki", version)
		if err != nil {
			return server{}, err
		}
		return l.serveProgram(ctx, map[string]string{
			"tiddlywiki.info": `{"plugins": ["tiddlywiki/tiddlyweb"], "themes": ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"]}`,
		}, "node", filepath.Join(dir, "tiddlywiki.js"), ".", "--listen", "host=127.0.0.1", "port={port}")
	},
	scenes: []string{
		`await shown(".tc-tiddler-frame")`,
		`await click(".tc-tiddler-controls button")`,
		`await click(".tc-sidebar-tabs button", "Tools")`,
		`await click(".tc-sidebar-tabs button", "More"); await click(".tc-page-controls [aria-label='control panel']")`,
		`await click(".tc-page-controls [aria-label='new tiddler']")`,
	},
	identify: `(e, label) => {
		const where = [e.closest("[data-tiddler-title]")?.dataset.tiddlerTitle, e.closest("tr")?.querySelector("a")?.hash,
			e.type === "checkbox" && e.closest("div").querySelector("button")?.ariaLabel,
			["tc-drop-down", "tc-page-controls", "tc-more-sidebar", "tc-sidebar-lists"].find((name) => e.closest("." + name)), e.localName].join();
		return [where + label, e.hash && where + e.hash, e.closest("tr") && where];
	}`,
	labels: [][2]string{
		{"[aria-label=edit]", "[aria-label='Edit this tiddler']"},
		{"[aria-label=clone]", "[aria-label='Clone this tiddler']"},
		{"[aria-label=delete]", "[aria-label='Delete this tiddler']"},
		{"[aria-label=cancel]", "[aria-label='Discard changes to this tiddler']"},
		{"[aria-label=ok]", "[aria-label='Confirm changes to this tiddler']"},
		{"select:has([value=title])", "tr:has([href$=AutoFocus]) select"},
	},
}

var jupyterLab = app{
	name: "JupyterLab", versions: [2]string{"3.6.8", "4.6.4"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		dir, err := l.conda(ctx, "jupyterlab", version)
		if err != nil {
			return server{}, err
		}
		return l.serveProgram(ctx, map[string]string{"notes.txt": "", "plan.md": ""}, filepath.Join(dir, "bin", "jupyter-lab"),
			"--allow-root", "--no-browser", "--ip=127.0.0.1", "--port={port}", "--ServerApp.token=", "--LabApp.news_url=None",
			"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly")
	},
	scenes: []string{
		`await shown(".jp-LauncherCard"); await shown(".jp-DirListing-item"); await settled(3000)`,
		`await click(".lm-MenuBar-item", "File")`,
		`await click("#jp-main-dock-panel"); await click(".lm-MenuBar-item", "Edit")`,
		`await click("#jp-main-dock-panel"); await click(".lm-MenuBar-item", "View")`,
		`await click("#jp-main-dock-panel"); await click(".lm-MenuBar-item", "Settings")`,
	},
	identify: `(e, label) => [e.dataset.command && e.role + e.dataset.command, e.role && e.role + e.textContent,
		e.dataset.category && e.dataset.category + label, e.dataset.id]`,
	labels: [][2]string{
		{".skip-link", ".skip-link"},
		{".jp-switch", ".jp-switch"},
		{".jp-toast-button[title*=privacy], .jp-toast-button[title*=http]", ".jp-toast-button[title*=privacy], .jp-toast-button[title*=http]"},
		// These went into a submenu, which is not open.
		{"[data-command='application:toggle-mode'], [data-command='application:toggle-presentation-mode'], [data-command='statusbar:toggle']", ""},
		{"[data-command='application:toggle-left-area'], [data-command='application:toggle-right-area']", ""},
	},
}
