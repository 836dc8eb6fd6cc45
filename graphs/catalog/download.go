package catalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

const maxDownload = 4 << 30 // bytes

// patience is how long a server may stay silent.
var patience = 30 * time.Second

var errNotFound = errors.New("the server has no such file")

// downloadError tells the user how to do by hand what failed.
type downloadError struct {
	address, target string
	cause           error
}

func (e *downloadError) Error() string {
	address := e.address
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Redacted()
	}
	return fmt.Sprintf("cannot download %s (%v): fetch it by hand and save it as %s", address, e.cause, e.target)
}

func (e *downloadError) Unwrap() error { return e.cause }

// source returns the address to download from. With a mirror, the publisher is never asked.
func (r resource) source() string {
	if mirror := os.Getenv("GRAPHNB_MIRROR"); mirror != "" {
		return strings.TrimRight(mirror, "/") + "/" + r.path
	}
	return r.address
}

// download writes what is at the address to a file, and to the disk.
func download(ctx context.Context, address, path string) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("no answer for %v", patience)) })
	defer watchdog.Stop()
	defer func() {
		if urlErr, ok := errors.AsType[*url.Error](err); ok {
			err = urlErr.Err // without the address, which the caller shows
		}
	}()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return errNotFound
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}

	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close() // Sync reports what Close could
	size, err := io.Copy(file, io.LimitReader(watched{response.Body, watchdog}, maxDownload+1))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("it was cut off after %d bytes", size)
	case err != nil:
		return err
	case size > maxDownload:
		return fmt.Errorf("it is larger than the limit of %d GiB", maxDownload>>30)
	}
	return file.Sync()
}

// watched winds the watchdog up again at each read.
type watched struct {
	io.Reader
	watchdog *time.Timer
}

func (w watched) Read(p []byte) (int, error) {
	w.watchdog.Reset(patience)
	return w.Reader.Read(p)
}
