package standin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gorilla/websocket"
)

type object = map[string]any

// harmful are the commands that reload, resize or close DSH's window, or leave it an empty tab.
var harmful = []string{
	"Page.reload", "Page.close", "Browser.close", "Target.closeTarget", "Target.activateTarget",
	"Browser.setWindowBounds", "Emulation.setDeviceMetricsOverride",
}

// electron is one CDP connection, passed to Chromium with Electron's differences.
type electron struct {
	*Desktop
	client, browser *websocket.Conn

	mu sync.Mutex
	// targets has the target of each session, and wanted the type that each pending listing asked for.
	targets, wanted map[any]any
}

func (d *Desktop) serveSocket(w http.ResponseWriter, r *http.Request) {
	browser, response, err := websocket.DefaultDialer.DialContext(r.Context(), "ws://"+d.chromium.Address+d.chromium.SocketPath, nil)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer response.Body.Close()
	client, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		browser.Close()
		return
	}
	e := &electron{Desktop: d, client: client, browser: browser, targets: map[any]any{}, wanted: map[any]any{}}
	go pump(browser, client, e.toClient)
	pump(client, browser, e.toBrowser)
}

func pump(from, to *websocket.Conn, pass func(object) error) {
	defer to.Close()
	for {
		var message object
		if from.ReadJSON(&message) != nil || pass(message) != nil {
			return
		}
	}
}

func (e *electron) toBrowser(command object) error {
	method, _ := command["method"].(string)
	params, _ := command["params"].(object)
	e.mu.Lock()
	target := e.targets[command["sessionId"]]
	if filter, ok := params["filter"].([]any); ok && target == nil {
		e.wanted[command["id"]], params["filter"] = filter[0].(object)["type"], []object{{"type": "page"}}
	}
	e.mu.Unlock()

	asksPlugin := method == "Runtime.evaluate" && strings.HasPrefix(fmt.Sprint(params["expression"]), "globalThis.sitehandSidebar")
	switch {
	case slices.Contains(harmful, method), target == e.shell.Tab().ID && !asksPlugin:
		e.t.Errorf("DSH Desktop was sent %s", method)
	case method == "Target.createTarget":
		return e.toClient(object{"id": command["id"], "error": object{"code": -32000, "message": "Not supported"}})
	case method == "Page.captureScreenshot":
		id, _ := json.Marshal(target) // it is a string
		if draws, _ := evaluate(e.t.Context(), e.shell, "draws("+string(id)+")"); draws != "true" {
			return nil // no frame comes, and so no answer
		}
	}
	return e.browser.WriteJSON(command)
}

func (e *electron) toClient(message object) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	params, _ := message["params"].(object)
	if info, ok := params["targetInfo"].(object); ok {
		e.present(info)
		if message["method"] == "Target.attachedToTarget" {
			e.targets[params["sessionId"]] = info["targetId"]
		}
	}
	result, _ := message["result"].(object)
	if infos, ok := result["targetInfos"].([]any); ok {
		result["targetInfos"] = slices.DeleteFunc(infos, func(info any) bool {
			return e.present(info.(object))["type"] != e.wanted[message["id"]]
		})
	}
	return e.client.WriteJSON(message)
}

func (e *electron) present(info object) object {
	if info["targetId"] == e.shell.Tab().ID {
		info["url"] = "dsh-app://app/"
	} else if info["type"] == "page" {
		info["type"] = "webview"
	}
	return info
}
