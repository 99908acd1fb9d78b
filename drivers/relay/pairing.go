// Package relay reaches the user's own Chrome or Edge through sitehand's extension.
//
// The extension connects to a Bridge on loopback. After a handshake the socket is one CDP connection:
// attached tabs are its flat sessions, and the Relay domain on its root manages them.
package relay

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/textfile"
	"github.com/sitehand/sitehand/internal/wholefile"
)

const tokenBytes = 32

// Pairing is bridge.json. The bridge listens only while that file exists.
type Pairing struct {
	Port  int    `json:"port"`
	Token string `json:"token"`
	// Paired says that an extension has proved that it has the token.
	Paired bool `json:"paired,omitzero"`
	// Offered is when the user last asked to pair.
	Offered time.Time `json:"offered,omitzero"`
}

// PairingFile is where a home keeps its Pairing.
func PairingFile(home string) string { return filepath.Join(home, "bridge.json") }

// ErrNotSetUp is ReadPairing's error for a home without the file.
var ErrNotSetUp = fault.New(fault.BrowserUnavailable,
	"the extension is not set up. Ask the user to run `sitehand extension`, which says how.")

// ReadPairing reads the home's file, however an editor saved it.
func ReadPairing(home string) (Pairing, error) {
	text, err := textfile.Read(PairingFile(home))
	if errors.Is(err, fs.ErrNotExist) {
		return Pairing{}, ErrNotSetUp
	}
	var pairing Pairing
	if err == nil {
		err = json.Unmarshal([]byte(text), &pairing)
	}
	token, _ := base64.RawURLEncoding.DecodeString(pairing.Token) // one that is damaged is short
	if err != nil || len(token) != tokenBytes || pairing.Port < 0 || pairing.Port > 65535 {
		return Pairing{}, fault.New(fault.BrowserUnavailable,
			"%s is damaged. Run `sitehand extension` to write a new one, and pair again.", PairingFile(home))
	}
	return pairing, nil
}

// NewPairing has a fresh token.
func NewPairing(port int) Pairing {
	token := make([]byte, tokenBytes)
	_, _ = rand.Read(token) // it cannot fail
	return Pairing{Port: port, Token: base64.RawURLEncoding.EncodeToString(token)}
}

// Save replaces the home's file in one step, with one that only the user can read.
func (p Pairing) Save(home string) error {
	data, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	return wholefile.Write(PairingFile(home), bytes.NewReader(append(data, '\n')), 0o600)
}
