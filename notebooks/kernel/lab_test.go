package kernel

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestLabServesOnLoopbackBehindAToken(t *testing.T) {
	k := installed(t)
	taken, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		t.Fatal(err)
	}
	port := taken.Addr().(*net.TCPAddr).Port
	wantError(t, k.Lab(t.Context(), t.TempDir(), LabOptions{Port: port}), strconv.Itoa(port), "not available")
	taken.Close()

	t.Setenv("JUPYTER_TOKEN", "") // must not turn the token off
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var address *url.URL
	err = k.Lab(ctx, t.TempDir(), LabOptions{Port: port, Ready: func(link string) {
		defer cancel()
		address, _ = url.Parse(link)
		for _, test := range []struct {
			path, token string
			status      int
			body        string
		}{
			{"/api/contents", "", http.StatusForbidden, ""},
			{"/api/contents", "wrong", http.StatusForbidden, ""},
			{"/api/kernelspecs", address.Query().Get("token"), http.StatusOK, `"default": "gonb"`},
			{"/lab/api/news", address.Query().Get("token"), http.StatusOK, `{"news": []}`},
			{"/lab/api/update", address.Query().Get("token"), http.StatusOK, `{"notification": null}`},
		} {
			response, err := http.Get("http://" + address.Host + test.path + "?token=" + test.token)
			if err != nil {
				t.Error(err)
				continue
			}
			body, _ := io.ReadAll(response.Body)
			response.Body.Close()
			if response.StatusCode != test.status || !strings.Contains(string(body), test.body) {
				t.Errorf("%s with the token %q: %s, %s", test.path, test.token, response.Status, body)
			}
		}
		// On Linux, a server that listens on every interface also answers at other loopback addresses.
		if other, err := net.DialTimeout("tcp", "127.0.0.2:"+address.Port(), time.Second); err == nil {
			other.Close()
			t.Error("the server listens beyond " + loopback)
		}
	}})
	if err != nil || address == nil || address.Host != taken.Addr().String() {
		t.Fatalf("served at %v, %v; want %s", address, err, taken.Addr())
	}
	if connection, err := net.Dial("tcp", address.Host); err == nil {
		connection.Close()
		t.Error("the server outlived Lab")
	}
}
