package batch

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/runtime/wire"
)

func TestParseList(t *testing.T) {
	got := ParseList("# shops\r\n\r\n a.test/#/cart \r\nb.test\t# second\r\"my bundles/c\"\n  #d.test")
	if want := []string{"a.test/#/cart", "b.test", "my bundles/c"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestALaneThatNeverGetsABrowserHoldsNothingUp(t *testing.T) {
	slots := make(chan struct{}, 1)
	lane := func(ctx context.Context, work func(Do)) error {
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		work(func(_ context.Context, item string) (wire.Reply, error) {
			if item == "b" {
				return wire.Reply{}, errors.New("no luck")
			}
			return wire.Reply{Text: "did " + item}, nil
		})
		return nil
	}
	summary := Summary(Run(t.Context(), []string{"a", "b", "c"}, 3, lane, func(Result) {}))
	if !strings.Contains(summary, "did a\nfailed b") || !strings.HasSuffix(summary, "did c\n2 of 3 ok, 1 failed.") {
		t.Errorf("the summary is:\n%s", summary)
	}
}

func TestEachItemSaysWhyNoLaneStarted(t *testing.T) {
	lane := func(context.Context, func(Do)) error { return errors.New("no browser") }
	if summary := Summary(Run(t.Context(), []string{"a", "b"}, 1, lane, func(Result) {})); strings.Count(summary, "no browser") != 2 {
		t.Errorf("the summary is:\n%s", summary)
	}
}

func TestTheSummaryKeepsWarningsAndNoPassword(t *testing.T) {
	reply := wire.Reply{Text: "Captured\nFiles: a\nGap (plugin): it failed"}
	summary := Summary([]Result{{Item: "ada:sesame-42@a.test/b", Reply: reply}})
	if strings.Contains(summary, "sesame-42") || strings.Contains(summary, "Files") || !strings.Contains(summary, "it failed") {
		t.Errorf("the summary is:\n%s", summary)
	}
}
