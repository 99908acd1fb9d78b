package script

import (
	"context"
	"errors"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/inject"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

func (in *injection) perform(ctx context.Context) error {
	if err := inject.KeptBy(in.page).CheckRoom(in.name); err != nil {
		return err
	}
	due := newDeadline(int(in.TimeoutMs))
	pageCtx, cancel := context.WithDeadline(ctx, due.At)
	defer cancel()
	if in.result.World == sandboxWorld || in.JS == "" {
		if err := in.preparePage(pageCtx); err != nil {
			return err
		}
		if in.JS == "" {
			return in.keep(pageCtx, nil)
		}
		value, report, err := runBody(ctx, in.call, in.page, in.JS, due)
		if in.result.Report = report; err == nil {
			in.result.Value, err = value.json()
		}
		return err
	}
	err := in.runInTab(pageCtx)
	if pageCtx.Err() != nil {
		in.call.Unstick()
	}
	if _, explained := errors.AsType[*fault.Error](err); !explained && errors.Is(err, context.DeadlineExceeded) {
		return due.passed("")
	}
	return err
}

// preparePage does what comes before the script.
func (in *injection) preparePage(ctx context.Context) error {
	if in.Reload {
		if err := in.page.Reload(ctx, false, page.Usable); err != nil {
			return err
		}
	}
	if in.WaitForSelector != "" {
		if err := act.AwaitShown(ctx, in.page, in.WaitForSelector, true); err != nil {
			return err
		}
	}
	if in.result.Styled = in.CSS != nil; in.result.Styled || in.name != "" {
		return inject.SetStyle(ctx, in.page, in.name, in.css())
	}
	return nil
}

func (in *injection) keep(ctx context.Context, delivery *inject.Delivery) error {
	if in.name == "" {
		return nil
	}
	return inject.KeptBy(in.page).Put(ctx, in.name, delivery, in.css())
}

func (in *injection) runInTab(ctx context.Context) error {
	// A userscript is started by the reloaded document itself, at its @run-at.
	fromStart := in.Reload && in.script.Header != nil
	if in.WaitForSelector != "" && (fromStart || in.name != "") {
		if err := in.script.WaitIn(ctx, in.page, in.WaitForSelector); err != nil {
			return err
		}
	}
	delivery := inject.Prepare(in.page, in.script)
	watcher, err := delivery.Watch(ctx, in.page)
	if err != nil {
		return err
	}
	defer func() { in.result.Report = watcher.Stop() }()
	kept := inject.KeptBy(in.page)
	if in.Reload {
		kept.Remove(in.name) // or the new document would get both versions
	}
	if fromStart {
		const trial = ""
		defer kept.Remove(trial)
		if err = delivery.Check(ctx, in.page); err == nil {
			err = kept.Put(ctx, trial, delivery, "")
		}
	}
	if err == nil {
		err = in.preparePage(ctx)
	}
	if err == nil {
		in.result.Value, err = delivery.Run(ctx, in.page, fromStart)
	}
	if err != nil {
		return err
	}
	if in.result.Value == nil && in.name == "" {
		return fault.New(fault.InvalidArgument,
			"the userscript's @match, @include and @exclude rule out %s. Go to a page that it is for, or set persist.", in.page.URL())
	}
	if in.result.Value != nil && !fromStart && in.script.NeedsNewDocument() {
		in.call.Notify("The page had loaded already, and the script is written for one that is loading. Set reload to run it then.")
	}
	if err := in.keep(ctx, delivery); err != nil {
		return err
	}
	watcher.Settle(ctx)
	return nil
}
