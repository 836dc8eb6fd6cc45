package catalog

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/graphnb/graphnb/internal/modeltest"
)

// The first process is killed in the middle of its download, while two others wait for the same file.
func TestProcessesShareACache(t *testing.T) {
	if modeltest.ChildArgs() != nil {
		fmt.Println("loading")
		wantTiny(t, "TINY")
		return
	}
	stall := make(chan bool, 1)
	stall <- true
	cache, _, requests := mirror(t, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-stall:
			w.Write(tinyTU()[:100])
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			serveTiny(w, r)
		}
	})
	outputs := map[*exec.Cmd]*bufio.Reader{}
	start := func() *exec.Cmd {
		child := modeltest.Child(t.Context(), t.Name())
		outputs[child] = bufio.NewReader(modeltest.Must(child.StdoutPipe()))
		modeltest.Must(0, child.Start())
		modeltest.Must(outputs[child].ReadString('\n'))
		return child
	}
	first := start()
	for giveUp := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if info, err := os.Stat(filepath.Join(cache, "tu", "TINY.zip.part", "TINY.zip")); err == nil && info.Size() == 100 {
			break
		} else if time.Now().After(giveUp) {
			t.Fatalf("the download did not begin: %v", err)
		}
	}
	others := []*exec.Cmd{start(), start()}
	time.Sleep(200 * time.Millisecond) // time to ask the server, for one that did not wait
	if requests.Load() != 1 {
		t.Errorf("%d downloads at once", requests.Load())
	}
	_, _ = first.Process.Kill(), first.Wait()
	for _, child := range others {
		output, _ := io.ReadAll(outputs[child])
		if err := child.Wait(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
	}
	wantTiny(t, "TINY")
	if got := fmt.Sprint(contents(cache)); requests.Load() != 2 || got != "[TINY.zip]" {
		t.Errorf("%d requests left %s", requests.Load(), got)
	}
}
