// Command build compiles each named folder to NAME.wasm, with the same bytes on every machine.
package main

import (
	"log"
	"os"
	"os/exec"
)

// toolchain is pinned because each Go release compiles the same source to other bytes.
const toolchain = "go1.26.8"

func main() {
	for _, name := range os.Args[1:] {
		cmd := exec.Command("go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false",
			"-ldflags=-s -w -buildid=", "-o", name+".wasm", "./"+name)
		// An empty GOFLAGS would let the one in `go env -w` through.
		cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS=-mod=readonly",
			"GOEXPERIMENT=", "GOWASM=", "GOWORK=off", "GOTOOLCHAIN="+toolchain)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			log.Fatalf("building %s.wasm: %v", name, err)
		}
	}
}
