package see

import (
	"testing"

	"github.com/sitehand/sitehand/hostapi/redact"
)

func TestTypingTeachesWholePasswordsOnly(t *testing.T) {
	var typing Typing
	r := redact.New()
	const mistyped = "administrator-77xy"
	for i := range mistyped {
		typing.Edited(r, mistyped[:i+1])
	}
	for _, value := range []string{"administrator-77x", "administrator-77", "", "pasted-pw-2"} {
		typing.Edited(r, value)
	}
	typing.Teach(r)
	if got := r.Text("administration administrator-77 pasted-pw-2"); got != "administration «redacted» «redacted»" {
		t.Errorf("got %s", got)
	}
}
