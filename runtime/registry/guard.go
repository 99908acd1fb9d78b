package registry

import (
	"context"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/runtime/sandbox"
)

type guardKey struct{}

// WithGuard makes the built-in tools that are run under ctx reach the host through guard.
func WithGuard(ctx context.Context, guard *hostapi.Guard) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

func hostOf(ctx context.Context, call *hostapi.Call) sandbox.Host {
	if guard, ok := ctx.Value(guardKey{}).(*hostapi.Guard); ok {
		return guard.Invoke
	}
	return call.Invoke
}
