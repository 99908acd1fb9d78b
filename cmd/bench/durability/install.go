package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// install runs the commands that fill dir, unless an earlier run finished.
func install(ctx context.Context, dir string, commands ...[]string) error {
	stamp := filepath.Join(dir, ".installed")
	if _, err := os.Stat(stamp); err == nil {
		return nil
	}
	log.Printf("Installing %s", filepath.Base(dir))
	for _, command := range commands {
		if output, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, output)
		}
	}
	return os.WriteFile(stamp, nil, 0o600)
}

// npm returns the folder of a package that is installed with its dependencies.
func (l *lab) npm(ctx context.Context, name, version string) (string, error) {
	dir := filepath.Join(l.cache, name+"-"+version)
	err := install(ctx, dir, []string{"npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", name + "@" + version})
	return filepath.Join(dir, "node_modules", name), err
}

// unpacked returns the folder of an npm package's own files.
func (l *lab) unpacked(ctx context.Context, name, version string) (string, error) {
	dir := filepath.Join(l.cache, strings.NewReplacer("@", "", "/", "-").Replace(name)+"-"+version)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return filepath.Join(dir, "package"), install(ctx, dir,
		[]string{"npm", "pack", "--pack-destination", l.cache, name + "@" + version}, []string{"tar", "-xzf", dir + ".tgz", "-C", dir})
}

// conda returns the prefix of an environment that holds a package.
func (l *lab) conda(ctx context.Context, name, version string) (string, error) {
	dir := filepath.Join(l.cache, name+"-"+version)
	return dir, install(ctx, dir, []string{"micromamba", "create", "-y", "-p", dir, "-c", "conda-forge", name + "=" + version, "python=3.11"})
}

// server is a running app.
type server struct {
	url  string
	stop func()
}

// serveStatic serves a package's files under a page that shows page/spec.json.
// Each library, given as a name and a version, is served under its name.
func (l *lab) serveStatic(ctx context.Context, name, version, body string, libraries ...[2]string) (server, error) {
	dir, err := l.unpacked(ctx, name, version)
	if err != nil {
		return server{}, err
	}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(dir)))
	for _, library := range libraries {
		if dir, err = l.unpacked(ctx, library[0], library[1]); err != nil {
			return server{}, err
		}
		routes.Handle("/"+library[0]+"/", http.StripPrefix("/"+library[0], http.FileServer(http.Dir(dir))))
	}
	routes.Handle("/page/spec.json", http.FileServerFS(pageFiles))
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><meta charset=utf-8>"+body)
	})
	static := httptest.NewServer(routes)
	return server{static.URL, static.Close}, nil
}

// serveProgram starts a program in a fresh folder, which is also its home, and waits until it listens.
// In its arguments, {port} stands for a free port.
func (l *lab) serveProgram(ctx context.Context, files map[string]string, command ...string) (server, error) {
	dir, err := os.MkdirTemp(l.home, "app-")
	if err != nil {
		return server{}, err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return server{}, err
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return server{}, err
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	for i := range command {
		command[i] = strings.ReplaceAll(command[i], "{port}", strconv.Itoa(address.Port))
	}
	var output strings.Builder
	program := exec.CommandContext(ctx, command[0], command[1:]...)
	program.Dir, program.Env, program.Stdout, program.Stderr = dir, append(os.Environ(), "HOME="+dir), &output, &output
	if err := program.Start(); err != nil {
		return server{}, err
	}
	exited := make(chan error, 1)
	go func() { exited <- program.Wait() }()
	for {
		if connection, err := net.Dial("tcp", address.String()); err == nil {
			connection.Close()
			return server{"http://" + address.String(), func() { _ = program.Process.Kill(); <-exited }}, nil
		}
		select {
		case err := <-exited:
			return server{}, fmt.Errorf("%s ended before it listened (%w):\n%s", command[0], err, output.String())
		case <-time.After(100 * time.Millisecond):
		}
	}
}
