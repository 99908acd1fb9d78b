package acting

import (
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

func TestStepsHandBackOnlySoMuch(t *testing.T) {
	p := open(t, "")
	p.Refuse("site_act", args{"steps": []args{{"op": "eval", "expression": "1"}, {"op": "eval", "expression": `"x".repeat(2 ** 26)`}}},
		fault.Limit, "step 2 (eval)", "64 MiB", "✓ eval value=1")
}
