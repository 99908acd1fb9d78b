package hub_test

import (
	"fmt"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/runtime/wire"
	"github.com/sitehand/sitehand/tests/dsh/standin"
)

// awaitTabs waits until the client's browser has so many tabs, owned or not.
func awaitTabs(t *testing.T, c *sitetest.Client, want int) {
	t.Helper()
	sitetest.Eventually(t, fmt.Sprint("the browser has ", want, " tabs"), func() bool {
		return c.Call("browser_list", args{"scope": "all"}).Fields["count"] == float64(want)
	})
}

func succeeded(t *testing.T, calls []sitetest.Pending, refusal fault.Code) (count int) {
	t.Helper()
	for _, call := range calls {
		if result := call.Wait(); result.Code == "" {
			count++
		} else if result.Code != refusal {
			t.Errorf("want success or %s, got %s", refusal, result.Text)
		}
	}
	return count
}

func TestNeitherOpensSentTogetherNorPopupsPassThePageLimit(t *testing.T) {
	origin, _ := site(t)
	_, inHome := ownHome(t)
	c := sitetest.Start(t, inHome)
	p := c.OpenTab(origin)
	popups := func(count int) sitetest.Result {
		return p.Do("site_inject", args{"js": fmt.Sprintf(`for (let i = 0; i < %d; i++) open()`, count), "timeoutMs": 170_000})
	}
	popups(97)
	awaitTabs(t, c, 98)
	var opens []sitetest.Pending
	for range 6 {
		opens = append(opens, c.Send("browser_open", args{"url": "about:blank"}))
	}
	if count := succeeded(t, opens, fault.Limit); count != 2 {
		t.Errorf("%d pages took the last two places", count)
	}
	sitetest.Has(t, popups(2).Text, "A new page was refused")
	awaitTabs(t, c, 100)
}

func TestOneOfThoseWhoClaimATabTogetherGetsIt(t *testing.T) {
	t.Parallel()
	origin, _ := site(t)
	theirs := standin.StartChromium(t)
	tab := args{"action": "claim", "confirmed": true}
	var clients []*sitetest.Client
	theirs.Open(t, origin)
	for range 4 {
		c := sitetest.Start(t, "SITEHAND_CDP="+theirs.Address)
		var listed struct{ Tabs []struct{ ID int } }
		c.Call("site_tabs", nil).Decode(&listed)
		clients, tab["tabId"] = append(clients, c), listed.Tabs[0].ID
	}
	var claims []sitetest.Pending
	for _, c := range clients {
		claims = append(claims, c.Send("site_tabs", tab))
	}
	if count := succeeded(t, claims, fault.PageForeignSession); count != 1 {
		t.Errorf("the tab has %d owners", count)
	}
	for _, c := range clients {
		c.Close()
	}
	if !theirs.Shows(t, origin+"/") {
		t.Error("the user's tab was closed with the session that had claimed it")
	}
}

func TestAnOpenThatIsAbandonedLeavesNoTab(t *testing.T) {
	t.Parallel()
	origin, _ := site(t)
	// In a browser that is not sitehand's, no cookie jar takes the tab with it.
	c := sitetest.Start(t, "SITEHAND_CDP="+standin.StartChromium(t).Address)
	c.Open(origin)
	before := int(c.Call("browser_list", args{"scope": "all"}).Fields["count"].(float64))
	hang := args{"url": origin + "/hang"}
	for roundTrips := range 4 {
		conversation := args{wire.MetaSession: fmt.Sprint("conversation-", roundTrips)}
		c.Request("tools/call", args{"name": "browser_status", "_meta": conversation}).Wait()
		cancelled := c.Send("browser_open", hang)
		ended := c.Request("tools/call", args{"name": "browser_open", "arguments": hang, "_meta": conversation})
		for range roundTrips {
			c.Call("browser_list", nil)
		}
		cancelled.Cancel()
		c.Request(wire.MethodEndSession, args{"_meta": conversation}).Response()
		ended.Cancel() // if the end overtook it, it has begun the conversation anew
	}
	awaitTabs(t, c, before)
}
