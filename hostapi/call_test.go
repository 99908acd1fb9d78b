package hostapi

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/hostapi/settings"
)

func TestAReplyLeavesOutThePicturesItHasNoRoomFor(t *testing.T) {
	call := NewHost(t.TempDir()).NewSession("one", settings.Defaults()).Begin()
	defer call.End()
	picture := make([]byte, maxImageBytes/4)
	for range 6 {
		call.AttachImage("image/png", picture)
	}
	if notes := call.Notices(); len(call.Images()) != 4 || len(notes) != 1 || !strings.Contains(notes[0], "left out") {
		t.Errorf("the reply has %d pictures and the notes %q", len(call.Images()), notes)
	}
}
