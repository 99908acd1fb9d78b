package wire

// The methods by which a shell changes the plugins. No tool does, so that a model cannot.
const (
	// MethodAddPlugin takes a folder's absolute path.
	MethodAddPlugin = "sitehand/addPlugin"
	// MethodRemovePlugin takes a name.
	MethodRemovePlugin = "sitehand/removePlugin"
)
