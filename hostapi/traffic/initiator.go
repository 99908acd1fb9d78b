package traffic

import (
	"github.com/chromedp/cdproto/runtime"
)

// Stack is where the page's JavaScript was when it made the request, or nil. Only a listener to Sent can read it.
func (r *Request) Stack() *runtime.StackTrace { return r.stack }
