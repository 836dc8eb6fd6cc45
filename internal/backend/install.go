package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gomlx/go-xla/pkg/installer"
	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends"

	"github.com/graphnb/graphnb/internal/home"
)

// The CPU plugin is OpenXLA's own wheel, which exists for Linux alone.
const (
	wheel       = "xla-cpu-pjrt==0.0.1"
	wheelFolder = "xla-cpu-pjrt-0.0.1"
	wheelPlugin = "xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so"
)

const platform = runtime.GOOS + "/" + runtime.GOARCH

var wheelHashes = map[string]string{
	"linux/amd64": "55837b6b7b47daa717f2d9a5a03563ea0ceaa338d06a81a1e2d3f060d960decc",
	"linux/arm64": "8f613be6e891858f40d64f9799319502fff42689661944fc18a6ffd8210b30c9",
}

// plugins returns the configurations of the plugins on this machine, best
// first: a GPU before a CPU, and the user's own before graphnb's.
func plugins() []string {
	own := pjrt.AvailablePlugins()
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if !filepath.IsAbs(name) { // a plugin that is already loaded is listed again, under its path
			paths = append(paths, own[name])
		}
	}
	if root, err := home.Path("xla"); err == nil {
		files := os.DirFS(root)
		for _, pattern := range []string{"go-xla/nvidia/pjrt_c_api_cuda_plugin.so", wheelFolder + "/" + wheelPlugin, "go-xla/pjrt_c_api_cpu_*_plugin.*"} {
			matches, _ := fs.Glob(files, pattern)
			for _, match := range matches {
				if !strings.HasSuffix(match, ".lock") {
					paths = append(paths, filepath.Join(root, match))
				}
			}
		}
	}
	var gpus, cpus []string
	for _, path := range paths {
		if !isCUDA(path) {
			cpus = append(cpus, path+",shared_buffers") // without the option every buffer is copied
		} else if installer.HasNvidiaGPU() {
			gpus = append(gpus, path)
		}
	}
	return append(gpus, cpus...)
}

func isCUDA(plugin string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(plugin)), "cuda")
}

// Install fetches the plugins that this machine lacks: the CPU's, and CUDA's where there is a GPU.
// It does nothing if GOMLX_BACKEND is set.
func Install(ctx context.Context, progress io.Writer) error {
	if os.Getenv(backends.ConfigEnvVar) != "" {
		return nil
	}
	found := plugins()
	if len(found) == 0 {
		if err := installCPU(ctx, progress); err != nil {
			return err
		}
	}
	if installer.HasNvidiaGPU() && !slices.ContainsFunc(found, isCUDA) {
		fmt.Fprintln(progress, "Installing XLA for CUDA (a few GB, once)")
		return installWithGoXLA()
	}
	return nil
}

func installWithGoXLA() error {
	root, err := home.Path("xla")
	if err != nil {
		return err
	}
	if err := installer.AutoInstall(root, false, installer.Quiet); err != nil {
		return fmt.Errorf("installing XLA: %s", firstLine(err))
	}
	return nil
}

func installCPU(ctx context.Context, progress io.Writer) error {
	hash, ok := wheelHashes[platform]
	if !ok {
		fmt.Fprintln(progress, "Installing XLA (once)")
		return installWithGoXLA()
	}
	target, err := home.Path("xla", wheelFolder)
	if err != nil {
		return err
	}
	unlock, err := home.Lock(ctx, target)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Stat(filepath.Join(target, wheelPlugin)); err == nil {
		return nil // another process was first
	}

	fmt.Fprintln(progress, "Installing XLA (63 MB, once)")
	scratch := target + ".partial"
	defer os.RemoveAll(scratch)
	requirements := filepath.Join(scratch, "requirements.txt")
	if err := errors.Join(os.RemoveAll(scratch), os.RemoveAll(target), os.MkdirAll(scratch, 0o755),
		os.WriteFile(requirements, []byte(wheel+" --hash=sha256:"+hash+"\n"), 0o644)); err != nil {
		return err
	}
	// pip honours the user's index and proxy settings. A virtual environment brings one even where the system has none.
	venv, files := filepath.Join(scratch, "venv"), filepath.Join(scratch, "files")
	for _, args := range [][]string{
		{"python3", "-m", "venv", venv},
		{filepath.Join(venv, "bin", "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input",
			"--retries=2", "--no-deps", "--require-hashes", "--target", files, "--requirement", requirements},
	} {
		if output, err := exec.CommandContext(ctx, args[0], args[1:]...).CombinedOutput(); err != nil {
			lines := strings.Split(strings.TrimSpace(err.Error()+"\n"+string(output)), "\n")
			return fmt.Errorf("installing %s with Python's %s failed: %s", wheel, args[2], lines[len(lines)-1])
		}
	}
	return os.Rename(files, target)
}
