package launch

import "context"

// NoteCookies is one tick of the watch on a browser with windows.
func (b *Browser) NoteCookies(ctx context.Context) { b.cookies.note(ctx) }
