package main

import (
	"bufio"
	"net"
	"net/url"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/graphnb/graphnb/internal/testenv"
)

func TestLabRefusesAnImpossibleAddress(t *testing.T) {
	wantFailure(t, 2, []string{"lab", "--ip", "everywhere"}, "everywhere")
	wantFailure(t, 2, []string{"lab", "--port", "70000"}, "70000")
}

func TestLabEndsWhenTheCommandIsKilled(t *testing.T) {
	testenv.Long(t, "builds gopls")
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells a process that its parent was killed")
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), buildCommand(t), "lab", "--no-browser", t.TempDir())
	cmd.Stderr, cmd.Env = &stderr, append(cmd.Environ(), "TMPDIR="+t.TempDir())
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	cmd.Process.Kill()
	cmd.Wait()
	address, err := url.Parse(strings.TrimSpace(line))
	if err != nil || address.Hostname() != "127.0.0.1" || address.Query().Get("token") == "" {
		t.Fatalf("printed %q, want a loopback address with a token; stderr %q", line, stderr.String())
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		connection, err := net.Dial("tcp", address.Host)
		if err != nil {
			return
		}
		connection.Close()
	}
	t.Errorf("JupyterLab still listens at %s", address.Host)
}
