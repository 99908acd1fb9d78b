//go:build !linux

package main

import "errors"

func adoptOrphans() error { return errors.New("the benchmark reads /proc, so it runs on Linux only") }
