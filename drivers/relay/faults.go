package relay

import "github.com/sitehand/sitehand/internal/fault"

var (
	errPaused = fault.New(fault.Paused,
		"the user has paused sitehand in their browser. Only they can undo that, with Resume in the extension's popup.")
	errLinkLost = fault.New(fault.BrowserUnavailable,
		"the link to the extension broke during the call, which may have had its effect. Take a snapshot: the next call reconnects.")
	errClosed = fault.New(fault.BrowserUnavailable, "sitehand's hub is stopping. Call again to start a new one.")
)

// absence says why no extension is linked.
func absence(last rejection, paired bool, pairingFile string) error {
	var why string
	switch {
	case last == wrongToken:
		why = "the extension has the wrong token. Ask the user to choose " + pairingFile + " under Pairing in its popup."
	case last == oldExtension:
		why = "the extension is older than sitehand. Ask the user to run `sitehand extension`, then reload the extension at chrome://extensions."
	case last == oldProgram:
		why = "the extension is newer than the running sitehand. Ask the user to run `sitehand stop`, then `sitehand extension`."
	case !paired:
		why = "the extension is not paired yet. Ask the user to run `sitehand extension` and follow its three steps."
	default:
		why = "the extension is not connected. Ask the user to start their browser, and to check that the sitehand extension is on."
	}
	return fault.New(fault.BrowserUnavailable, "%s", why)
}

// refusal is why the extension refused a command or let go of a tab: a Refusal of extension/chrome/worker/policy.js.
type refusal struct {
	Reason string `json:"reason"`
	Detail string `json:"detail"`
}

func (r refusal) fault() error {
	switch r.Reason {
	case "paused":
		return errPaused
	case "restricted":
		return fault.New(fault.Denied, "the user limits agents to the tabs and sites that they have connected, and %s is outside them. "+
			"Ask them to connect it in the extension's popup.", r.Detail)
	case "command":
		return fault.New(fault.Denied, "the extension refuses this %s, which reaches past the tab. Use a launched browser for it.", r.Detail)
	case "protected":
		return fault.New(fault.Denied, "the browser keeps extensions out of %s. Use a tab that shows a website.", r.Detail)
	case "foreignFrame":
		return fault.New(fault.Denied, "another extension, often a password manager, has put a frame in this tab, and the browser then "+
			"keeps debuggers out. Ask the user to turn that extension off for this site and reload the tab, then claim it again.")
	case "unattachable":
		return fault.New(fault.Denied, "the browser refused to attach to the tab (%s). Diagnose it with site_tabs. "+
			"A file: page needs \"Allow access to file URLs\" in the extension's details.", r.Detail)
	case "dialog":
		return fault.New(fault.Denied, "the tab is stopped by a dialog, its own or its popup's, that opened before sitehand was attached. "+
			"The browser lets only the user answer that. Ask them to, then claim the tab again.")
	case "busy":
		return fault.New(fault.PageForeignSession, "another call is taking this tab. List the tabs with site_tabs to see who has it.")
	case "cancelled":
		return fault.New(fault.Denied, "the user cancelled the browser's debugging banner, which detached the tab. Ask them before claiming it again.")
	case "detached":
		return fault.New(fault.Denied, "the user detached the tab in the extension's popup. Ask them before claiming it again.")
	case "discarded":
		return fault.New(fault.PageNotFound, "the browser discarded the tab to save memory. Claim it again with site_tabs, which reloads it.")
	case "released":
		return fault.New(fault.PageNotFound, "the tab was released. Claim it again with site_tabs.")
	}
	return fault.New(fault.PageNotFound, "the tab has closed. List the open ones with site_tabs.")
}
