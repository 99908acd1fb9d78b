package fault

// Known reports whether c is one of the contract's codes.
func (c Code) Known() bool {
	switch c {
	case InvalidArgument, PageNotFound, PageForeignSession, ElementNotFound, StaleRef, Ambiguous, NotActionable,
		DialogOpen, NavigationFailed, Timeout, Limit, Denied, ScriptError, PluginError, Paused, BrowserUnavailable:
		return true
	}
	return false
}
