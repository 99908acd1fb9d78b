package hub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/sitehand/sitehand/runtime/wire"
)

const (
	claimTimeout = 25 * time.Second
	claimRetry   = 5 * time.Millisecond
)

var errServed = errors.New("another hub serves this home")

// claim takes the home's lock and opens its socket. The system drops the lock of a hub that dies.
func claim(ctx context.Context, home string) (_ net.Listener, release func(), _ error) {
	dir := wire.RunDir(home)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, nil, err
	}
	lock := flock.New(filepath.Join(dir, "hub.lock"))
	if err := awaitLock(ctx, lock, home); err != nil {
		return nil, nil, err
	}
	listener, err := wire.Listen(home)
	if err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	return listener, func() { lock.Close() }, nil
}

// awaitLock outwaits a holder that takes no connections: it is about to start or about to exit, and only time tells which.
func awaitLock(ctx context.Context, lock *flock.Flock, home string) error {
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	for {
		if locked, err := lock.TryLock(); locked || err != nil {
			return err
		}
		if socket, err := wire.Dial(home); err == nil {
			socket.Close()
			return errServed
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("an earlier hub holds %s and takes no connections; end its process", lock.Path())
		case <-time.After(claimRetry):
		}
	}
}
