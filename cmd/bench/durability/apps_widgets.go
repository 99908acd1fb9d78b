package main

import "context"

// These are widgets that a page embeds.

var ckEditor = app{
	name: "CKEditor", versions: [2]string{"23.1.0", "41.4.2"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "@ckeditor/ckeditor5-build-classic", version, `<div id=app><p>Ferns like <a href=/shade>shade</a>.</p></div>`+
			`<script src=build/ckeditor.js></script><script>ClassicEditor.create(app).then((made) => { window.editor = made })</script>`)
	},
	scenes: []string{
		`await shown(".ck-toolbar")`,
		`await click(".ck-heading-dropdown > button"); await shown(".ck-list")`,
		`await click(".ck-dropdown > button", "Insert media"); await shown(".ck-media-form")`,
		`await click(".ck-dropdown > button", "Insert media"); await click(".ck-toolbar button", "Link"); await shown(".ck-link-form")`,
	},
	identify: `(e) => {
		const where = e.closest(".ck-list, .ck-media-form, .ck-link-form")?.className.match(/ck-(list|media-form|link-form)/)[0];
		const label = e.querySelector(".ck-button__label")?.textContent;
		return [[where, e.localName, label].join(), e.matches(".ck-heading-dropdown > *"), e.isContentEditable && e.localName];
	}`,
	labels: [][2]string{{".ck-file-dialog-button > button", "[data-cke-tooltip-text^='Upload image']"}},
}

var tabulator = app{
	name: "Tabulator", versions: [2]string{"4.9.3", "6.3.1"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "tabulator-tables", version, `<link rel=stylesheet href=dist/css/tabulator.min.css><div id=app></div>`+
			`<script src=dist/js/tabulator.min.js></script><script>new Tabulator("#app", {`+
			`data: Array.from({length: 40}, (_, id) => ({id, name: ["Fern", "Ivy", "Palm", "Aloe", "Moss"][id % 5], price: 7 + id})),`+
			`pagination: "local", paginationSize: 5, paginationSizeSelector: [5, 10], selectable: true, selectableRows: true, columns: [`+
			`{formatter: "rowSelection", titleFormatter: "rowSelection", headerSort: false},`+
			`{title: "Name", field: "name", headerFilter: true, formatter: "link", formatterParams: {urlPrefix: "/plants/"}},`+
			`{title: "Price", field: "price", headerFilter: "number"}]})</script>`)
	},
	scenes: []string{`await shown(".tabulator-row")`},
	identify: `(e) => {
		const where = [e.closest("[tabulator-field]")?.getAttribute("tabulator-field"), e.closest(".tabulator-row")?.textContent, e.dataset.page];
		return [[where, e.localName, e.classList[0]].join()];
	}`,
}

var videoJS = app{
	name: "Video.js", versions: [2]string{"7.10.2", "8.23.3"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		return l.serveStatic(ctx, "video.js", version, `<link rel=stylesheet href=dist/video-js.min.css><video id=app class=video-js></video>`+
			`<script src=dist/video.min.js></script>`+
			`<script>player = videojs("app", {controls: true, width: 900, height: 600, inactivityTimeout: 0, playbackRates: [0.5, 1, 2]})</script>`)
	},
	scenes: []string{
		`await shown(".vjs-big-play-button"); player.addRemoteTextTrack({kind: "captions", label: "English"}, false)`,
		`player.hasStarted(true); await click("button.vjs-subs-caps-button")`,
		`player.textTrackSettings.open(); await shown(".vjs-default-button")`,
	},
	identify: `(e, label) => [e.localName === "select" && e.closest("fieldset").classList[0] + [...e.closest("fieldset").querySelectorAll("select")].indexOf(e),
		e.localName + e.classList[0] + label, e.localName + e.classList[0]]`,
}

var fullCalendar = app{
	name: "FullCalendar", versions: [2]string{"5.3.2", "6.1.15"},
	serve: func(ctx context.Context, l *lab, version string) (server, error) {
		files := map[byte]string{'5': `<link rel=stylesheet href=main.min.css><script src=main.min.js></script>`, '6': `<script src=index.global.min.js></script>`}
		return l.serveStatic(ctx, "fullcalendar", version, files[version[0]]+`<div id=app></div><script>new FullCalendar.Calendar(app, {`+
			`initialView: "dayGridWeek", initialDate: "2030-05-14", navLinks: true, editable: true, dayMaxEvents: 2,`+
			`headerToolbar: {left: "prev,next today", center: "title", right: "dayGridMonth,dayGridWeek,listWeek"},`+
			`events: ["Water", "Prune", "Repot", "Feed", "Mist"].map((title, n) => ({title, start: n < 4 ? "2030-05-14" : "2030-05-16"}))}).render()</script>`)
	},
	scenes:   []string{`await shown(".fc-event")`, `await click(".fc-daygrid-more-link"); await shown(".fc-popover")`, `await click(".fc-listWeek-button")`},
	identify: `(e) => [[!e.closest(".fc-popover"), e.localName, e.classList[0], e.textContent].join(), e.textContent && e.localName + e.textContent]`,
}
