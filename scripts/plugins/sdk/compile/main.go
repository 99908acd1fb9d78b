// Command compile builds the module in the working directory as plugin.wasm.
// It stands in for an environment, which a go:generate line cannot set on every system.
package main

import (
	"log"
	"os"
	"os/exec"
)

func main() {
	build := exec.Command("go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", "plugin.wasm", ".")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	build.Stdout, build.Stderr = os.Stdout, os.Stderr
	if err := build.Run(); err != nil {
		log.Fatalf("building plugin.wasm: %v", err)
	}
}
