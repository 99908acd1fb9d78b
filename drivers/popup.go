package drivers

// PopupMatcher is a Browser that is not told who opened a tab from a link with the middle button or a modifier.
type PopupMatcher interface {
	// ExpectPopup takes a tab that appears before over is called, and can only be this link's, for a Popup of the opener.
	ExpectPopup(openerID, url string) (over func())
}
