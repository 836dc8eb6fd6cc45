package kernel

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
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

func TestLabListensWhereItIsTold(t *testing.T) {
	k, ip := installed(t), net.IPv4(127, 0, 0, 2)
	if err := probe(ip, 0); err != nil {
		t.Skipf("this system has one loopback address: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var statuses []int
	err := k.Lab(ctx, t.TempDir(), LabOptions{IP: ip, Ready: func(link string) {
		defer cancel()
		if !strings.HasPrefix(link, "http://127.0.0.2:") {
			t.Errorf("the address is %s", link)
		}
		link = strings.Replace(link, "/lab?", "/api/contents?", 1)
		for _, link := range []string{link, link + "wrong"} {
			if response, err := http.Get(link); err == nil {
				response.Body.Close()
				statuses = append(statuses, response.StatusCode)
			}
		}
	}})
	if err != nil || !slices.Equal(statuses, []int{http.StatusOK, http.StatusForbidden}) {
		t.Errorf("with the token and with a wrong one: %v, %v", statuses, err)
	}
}

func TestTheAddressOfAllInterfacesIsLoopback(t *testing.T) {
	for ip, want := range map[string]string{"0.0.0.0": "127.0.0.1", "::": "[::1]", "127.0.0.2": "127.0.0.2"} {
		s := server{Token: "a&b", Port: 8888, Base: "/", host: reachable(net.ParseIP(ip))}
		if got := s.url(); got != "http://"+want+":8888/lab?token=a%26b" {
			t.Errorf("listening on %s, the address is %s", ip, got)
		}
	}
}
