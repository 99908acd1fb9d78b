package drivers

import "context"

// Stager is a Browser whose tabs have no size, and draw nothing, while they are out of sight.
type Stager interface {
	// Stage gives a tab its layout and, for a picture, a place on screen. It moves nothing that need not move.
	Stage(ctx context.Context, tabID string, picture bool) error
}
