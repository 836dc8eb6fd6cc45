package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

const loopback = "127.0.0.1"

// LabOptions are the settings of [Kernel.Lab].
type LabOptions struct {
	Port    int              // 0 for the first free one from 8888
	Browser bool             // open the user's browser
	Ready   func(url string) // if not nil, called once with the address and its token, when the server listens
}

// Lab serves JupyterLab on the folder dir, on the loopback interface and
// behind a token: JUPYTER_TOKEN, or else a random one. It returns nil when the
// user shuts JupyterLab down or ctx ends, after the server and its kernels have ended.
func (k *Kernel) Lab(ctx context.Context, dir string, options LabOptions) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	args := []string{"-m", "jupyterlab",
		"--ServerApp.ip=" + loopback,
		"--ServerApp.allow_root=True",
		"--ServerApp.root_dir=" + dir,
		"--ServerApp.open_browser=" + strconv.FormatBool(options.Browser),
		"--LabApp.open_browser=" + strconv.FormatBool(options.Browser),
		"--LabApp.news_url=None",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
		"--LabApp.extension_manager=readonly",
		"--KernelSpecManager.allowed_kernelspecs=gonb",
		"--MappingKernelManager.default_kernel_name=gonb",
	}
	if options.Port != 0 {
		probe, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(options.Port)))
		if err != nil {
			return fmt.Errorf("port %d is not available: %w", options.Port, err)
		}
		probe.Close()
		args = append(args, "--ServerApp.port="+strconv.Itoa(options.Port), "--ServerApp.port_retries=0")
	}

	scratch, err := os.MkdirTemp("", "graphnb-lab-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	log, err := os.Create(filepath.Join(scratch, "lab.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	serving, stop := context.WithCancel(ctx)
	defer stop()
	cmd := k.jupyterCommand(serving, dir, scratch, args...)
	cmd.Stdout, cmd.Stderr = log, log
	done := make(chan error, 1)
	go func() {
		done <- wait(serving, cmd)
		stop()
	}()

	if s, ok := awaitServer(serving, scratch); ok {
		if s.Token == "" {
			stop()
			<-done
			return errors.New("this machine's Jupyter configuration turns the token off, and graphnb does not serve without one")
		}
		k.say("JupyterLab is serving %s, with its log in %s. Press Ctrl-C to stop it.", dir, log.Name())
		if options.Ready != nil {
			options.Ready(s.url())
		}
	}
	if err := <-done; err != nil && ctx.Err() == nil {
		text, _ := os.ReadFile(log.Name())
		return fmt.Errorf("JupyterLab stopped: %w", explain(err, string(text)))
	}
	return nil
}

// awaitServer waits until the server whose runtime folder is dir listens, or ctx ends.
func awaitServer(ctx context.Context, dir string) (s server, ok bool) {
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		files, _ := fs.Glob(os.DirFS(dir), "jpserver-*.json")
		if len(files) == 0 {
			continue
		}
		if text, err := os.ReadFile(filepath.Join(dir, files[0])); err != nil || json.Unmarshal(text, &s) != nil {
			continue
		}
		if connection, err := net.Dial("tcp", net.JoinHostPort(loopback, strconv.Itoa(s.Port))); err == nil {
			connection.Close()
			return s, true
		}
	}
	return s, false
}

// server is what a running Jupyter writes about itself.
type server struct {
	URL, Token string
	Port       int
}

func (s server) url() string { return s.URL + "lab?token=" + url.QueryEscape(s.Token) }
