package page

import "context"

// AwaitFirstDocument waits until a popup has left the blank document that it starts with, if it is going to.
func (p *Page) AwaitFirstDocument(ctx context.Context) error {
	if err := p.Ready(ctx); err != nil {
		return err
	}
	if err := p.main.Flush(ctx); err != nil {
		return err
	}
	return p.main.WaitFor(ctx, Commit)
}
