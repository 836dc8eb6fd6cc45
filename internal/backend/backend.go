// Package backend finds or installs XLA, tunes it, and runs compiled programs on it.
package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/simplego"
	"github.com/gomlx/gomlx/backends/xla"

	"github.com/graphnb/graphnb/internal/lane"
)

// Backend is a device with the programs compiled for it.
type Backend struct {
	device   backends.Backend
	name     string
	plugin   string   // for XLA on a CPU
	programs sync.Map // key and input shapes → *program
}

// Name returns "xla:cpu", "xla:cuda", "xla" for another plugin, or "go".
func (b *Backend) Name() string { return b.name }

// Description names the plugin and its version.
func (b *Backend) Description() string {
	description := b.device.Description()
	if _, plugin, ok := strings.Cut(description, " - "); ok { // what comes before repeats the plugin's path
		return plugin
	}
	return description
}

// IsGPU reports whether large batches pay off.
func (b *Backend) IsGPU() bool { return b.name == "xla:cuda" }

var (
	sharedMutex sync.Mutex
	shared      *Backend
	lanes       = map[int]*Backend{}
)

// Open returns the process's back end. The first call chooses it: the one that
// GOMLX_BACKEND names, a plugin that is already there, a plugin that it
// installs, or else pure Go after one warning. With XLA on a CPU, each [lane] has its own.
func Open(ctx context.Context, warn func(string)) (*Backend, error) {
	sharedMutex.Lock()
	defer sharedMutex.Unlock()
	var err error
	if shared == nil {
		shared, err = choose(ctx, os.Stderr, warn)
	}
	number, inLane := lane.Of(ctx)
	if err != nil || !inLane || shared.name != "xla:cpu" {
		return shared, err
	}
	if lanes[number] == nil {
		device, err := openCPU(shared.plugin, true)
		if err != nil {
			return nil, errors.New(firstLine(err))
		}
		lanes[number] = &Backend{device: device, name: shared.name}
	}
	return lanes[number], nil
}

func choose(ctx context.Context, progress io.Writer, warn func(string)) (*Backend, error) {
	if config := os.Getenv(backends.ConfigEnvVar); config != "" {
		b, err := New(config)
		if err != nil {
			return nil, fmt.Errorf("%s=%s: %w", backends.ConfigEnvVar, config, err)
		}
		return b, nil
	}
	var err error
	if len(plugins()) == 0 {
		err = installCPU(ctx, progress)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, plugin := range plugins() {
		var b *Backend
		if b, err = New("xla:" + plugin); err == nil {
			return b, nil
		}
		if isCUDA(plugin) {
			warn(fmt.Sprintf("the GPU is not used: %v", err))
		}
	}
	warn(fmt.Sprintf("XLA is not available (%v), so the pure Go back end is used, which is about 40 times slower. "+
		"To mend that, install Python 3 with pip and run \"graphnb setup\" with a network, "+
		"or set GOMLX_BACKEND=xla:/path/to/plugin.so,shared_buffers", err))
	return New(simplego.BackendName)
}

// New opens a back end of its own from a GoMLX configuration, such as "go" or "xla:/path/plugin.so".
func New(config string) (b *Backend, err error) {
	defer func() {
		if err != nil {
			b, err = nil, errors.New(firstLine(err))
		}
	}()
	defer Recover(&err)
	prepare()
	kind, plugin, _ := strings.Cut(config, ":")
	if kind != xla.BackendName {
		if kind == simplego.BackendName {
			// Run side by side, the matrix products of GoMLX v0.27.2 can fill its
			// pool of workers, and then wait for ever for workers of their own.
			config = kind + ":ops_sequential," + plugin
		}
		device, err := backends.NewWithConfig(config)
		return &Backend{device: device, name: kind}, err
	}
	if plugin == "" || plugin == "cpu" || plugin == "cuda" {
		// GoMLX does not look in graphnb's folder.
		for _, found := range plugins() {
			if plugin == "" || isCUDA(found) == (plugin == "cuda") {
				plugin = found
				break
			}
		}
	}
	if !isCUDA(plugin) && strings.Contains(strings.ToLower(plugin), "cpu") {
		device, err := openCPU(plugin, false)
		return &Backend{device: device, name: "xla:cpu", plugin: plugin}, err
	}
	var options pjrt.NamedValuesMap
	if isCUDA(plugin) {
		options = pjrt.NamedValuesMap{"preallocate": false} // every notebook cell is a process, and they share the GPU
	}
	device, err := xla.NewWithOptions(plugin, options)
	if err != nil {
		return nil, err
	}
	b = &Backend{device: device, name: kind}
	if isCUDA(plugin) {
		b.name = "xla:cuda"
		// Despite its name, on CUDA this makes GoMLX ask for full float32 products. XLA's default there is TF32,
		// whose ten bits are too few for a small difference of large errors.
		device.DotGeneralUseTF32 = true
	}
	return b, nil
}

// prepare makes the process-wide changes that GoMLX needs to be fast and to stay off the network.
var prepare = sync.OnceFunc(func() {
	xla.EnableAutoInstall(false)
	tuneAllocator()
	tuneCompiler()
	mendDotGradient()
})

// Recover, when deferred, turns a panic of GoMLX's graph building into an error.
func Recover(err *error) {
	if r := recover(); r != nil {
		*err = errors.New(firstLine(r))
	}
}

func firstLine(value any) string {
	line, _, _ := strings.Cut(strings.TrimSpace(fmt.Sprint(value)), "\n")
	return line
}
