package kernel

import (
	"cmp"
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
	"sync"
	"time"
)

const loopback = "127.0.0.1"

// LabOptions are the settings of [Kernel.Lab].
type LabOptions struct {
	IP      net.IP           // the address to listen on; nil for 127.0.0.1
	Port    int              // 0 for the first free one from 8888
	Browser bool             // open the user's browser
	Command string           // if not "", the path of a program that terminals and cells can run as graphnb
	Ready   func(url string) // if not nil, called once with the address and its token, when the server listens
}

// Lab serves JupyterLab on the folder dir, by default on the loopback interface,
// and always behind a token: JUPYTER_TOKEN, or else a random one. It returns nil when the
// user shuts JupyterLab down or ctx ends, after the server and its kernels have ended.
func (k *Kernel) Lab(ctx context.Context, dir string, options LabOptions) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	ip := options.IP
	if ip == nil {
		ip = net.ParseIP(loopback)
	}
	if err := probe(ip, options.Port); err != nil {
		return err
	}
	args := []string{"-m", "jupyterlab",
		"--ServerApp.ip=" + ip.String(),
		"--ServerApp.allow_root=True",
		"--ServerApp.root_dir=" + dir,
		"--ServerApp.open_browser=" + strconv.FormatBool(options.Browser),
		"--LabApp.open_browser=" + strconv.FormatBool(options.Browser),
		"--LabApp.news_url=None",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
		"--LabApp.extension_manager=readonly",
		"--KernelSpecManager.allowed_kernelspecs=gonb",
		"--MappingKernelManager.default_kernel_name=gonb",
		terminalFlag(),
	}
	if options.Port != 0 {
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
	path, err := k.labPath(scratch, options.Command)
	if err := cmp.Or(err, k.openFirstPage(dir)); err != nil {
		return err
	}
	serving, stop := context.WithCancel(ctx)
	var warming sync.WaitGroup
	warming.Go(func() { k.warmCompletion(serving) })
	defer warming.Wait()
	defer stop()
	cmd := k.jupyterCommand(serving, dir, scratch, args...)
	cmd.Stdout, cmd.Stderr, cmd.Env = log, log, append(cmd.Env, "PATH="+path)
	done := make(chan error, 1)
	go func() {
		done <- wait(serving, cmd)
		stop()
	}()

	if s, ok := awaitServer(serving, scratch, reachable(ip)); ok {
		if s.Token == "" {
			stop()
			<-done
			return errors.New("this machine's Jupyter configuration turns the token off, and graphnb does not serve without one")
		}
		k.say("JupyterLab is serving %s, with its log in %s. Press Ctrl-C to stop it.", dir, log.Name())
		if !ip.IsLoopback() && !s.Secure {
			k.say("It listens on %s without encryption, and whoever has the token can run code as you.", ip)
		}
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

// probe checks that ip is this machine's and that the port, unless 0, is free.
func probe(ip net.IP, port int) error {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: ip, Port: port})
	switch {
	case err == nil:
		return listener.Close()
	case port == 0:
		return fmt.Errorf("the address %s is not available: %w", ip, err)
	}
	return fmt.Errorf("port %d is not available: %w", port, err)
}

// reachable returns the address at which this machine finds a server that listens on ip.
// For all interfaces, Jupyter would give the host's name, which outside a container means nothing.
func reachable(ip net.IP) string {
	switch {
	case !ip.IsUnspecified():
		return ip.String()
	case ip.To4() != nil:
		return loopback
	}
	return net.IPv6loopback.String()
}

// awaitServer waits until the server whose runtime folder is dir answers at host, or ctx ends.
func awaitServer(ctx context.Context, dir, host string) (s server, ok bool) {
	s.host = host
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		files, _ := fs.Glob(os.DirFS(dir), "jpserver-*.json")
		if len(files) == 0 {
			continue
		}
		if text, err := os.ReadFile(filepath.Join(dir, files[0])); err != nil || json.Unmarshal(text, &s) != nil {
			continue
		}
		if connection, err := net.Dial("tcp", s.address()); err == nil {
			connection.Close()
			return s, true
		}
	}
	return s, false
}

// server is what a running Jupyter writes about itself.
type server struct {
	Token  string
	Port   int
	Secure bool
	Base   string `json:"base_url"`

	host string
}

func (s server) address() string { return net.JoinHostPort(s.host, strconv.Itoa(s.Port)) }

func (s server) url() string {
	scheme := "http://"
	if s.Secure {
		scheme = "https://"
	}
	return scheme + s.address() + s.Base + "lab?token=" + url.QueryEscape(s.Token)
}
