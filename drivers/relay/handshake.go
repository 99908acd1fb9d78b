package relay

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/mod/semver"
)

const (
	// Path is the bridge's only route.
	Path = "/relay"

	handshakeTimeout = 10 * time.Second
	maxHelloBytes    = 4 << 10
)

// hello is the extension's answer to the hub's nonce.
type hello struct {
	Nonce     string `json:"nonce"`
	Proof     string `json:"proof"`
	Version   string `json:"version"`
	UserAgent string `json:"userAgent"`
	// Run changes when the browser restarts, and with it the meaning of tab ids.
	Run    string `json:"run"`
	Paused bool   `json:"paused"`
}

// A rejection is a close code, which extension/chrome/worker/link.js turns into the popup's hint.
type rejection int

const (
	wrongToken rejection = 4001 + iota
	oldExtension
	oldProgram
	taken
)

func (r rejection) Error() string {
	return "the extension was turned away with code " + strconv.Itoa(int(r))
}

// upgrade turns away all but an extension's socket: no web page can send this Origin, nor this Host under a name of its own.
func upgrade(w http.ResponseWriter, r *http.Request, port int) (*websocket.Conn, error) {
	if r.Host != "127.0.0.1:"+strconv.Itoa(port) || !strings.HasPrefix(r.Header.Get("Origin"), "chrome-extension://") || r.URL.Path != Path {
		w.WriteHeader(http.StatusForbidden)
		return nil, errors.New("not the extension")
	}
	upgrader := websocket.Upgrader{
		ReadBufferSize: 64 << 10, WriteBufferSize: 64 << 10, CheckOrigin: func(*http.Request) bool { return true },
	}
	return upgrader.Upgrade(w, r, nil)
}

// proof signs the port too, so that a program on one port cannot pass a proof on to the bridge on another.
func (p Pairing) proof(prover, hubNonce, extensionNonce string) string {
	mac := hmac.New(sha256.New, []byte(p.Token))
	fmt.Fprintf(mac, "%s\n%d\n%s\n%s", prover, p.Port, hubNonce, extensionNonce)
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// shakeHands has each side prove that it knows the token. A peer that does not gets a nonce and nothing else.
// Admit may still turn away one that does.
func shakeHands(socket *websocket.Conn, pairing Pairing, admit func(hello) error) (peer hello, err error) {
	socket.SetReadLimit(maxHelloBytes)
	nonce, deadline := rand.Text(), time.Now().Add(handshakeTimeout)
	err = errors.Join(socket.SetReadDeadline(deadline), socket.WriteJSON(map[string]string{"nonce": nonce}), socket.ReadJSON(&peer))
	if err != nil {
		return peer, err
	}
	if err = wrongToken; hmac.Equal([]byte(peer.Proof), []byte(pairing.proof("extension", nonce, peer.Nonce))) {
		err = admit(peer)
	}
	if code, rejected := errors.AsType[rejection](err); rejected {
		return peer, errors.Join(err, socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(int(code), ""), deadline))
	}
	// The extension says when it has checked our proof, and takes no command before.
	err = errors.Join(err, socket.WriteJSON(map[string]string{"proof": pairing.proof("hub", nonce, peer.Nonce)}), socket.ReadJSON(&struct{}{}))
	socket.SetReadLimit(0)
	return peer, errors.Join(err, socket.SetReadDeadline(time.Time{}))
}

func checkVersion(theirs, ours string) error {
	switch semver.Compare("v"+theirs, "v"+ours) {
	case -1:
		return oldExtension
	case 1:
		return oldProgram
	}
	return nil
}
