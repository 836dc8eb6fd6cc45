package kernel

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/graphnb/graphnb/internal/home"
)

// goplsVersion is not in go.mod, where its requirements would raise those of every user's module. Newer ones need a newer Go.
const goplsVersion = "0.21.1"

// InstallCompletion builds gopls, unless that is done. It gives [Kernel.Lab] completion and help.
// Notebooks run without it, so a failure is only a warning. Call it before k is shared between goroutines.
func (k *Kernel) InstallCompletion(ctx context.Context) error {
	dir := k.path("tools", "gopls-"+digest(goplsVersion, k.Versions["Go"]))
	unlock, err := home.Lock(ctx, dir)
	if err == nil {
		defer unlock()
		err = once(dir, func() error { return k.buildGopls(ctx, dir) })
	}
	if err == nil {
		k.goplsBin, k.Versions["gopls"] = dir, goplsVersion
	} else if ctx.Err() == nil {
		k.say("warning: going on without completion and help: %v", err)
	}
	return ctx.Err()
}

func (k *Kernel) buildGopls(ctx context.Context, dir string) error {
	if err := home.MayInstall("gopls"); err != nil {
		return err
	}
	k.say("Building gopls %s, for completion and help", goplsVersion)
	env := append(k.environ(), "GOWORK=off", "GOBIN="+dir)
	if _, err := output(ctx, command(ctx, dir, env, filepath.Join(k.goBin, "go"), "install", "golang.org/x/tools/gopls@v"+goplsVersion)); err != nil {
		return fmt.Errorf("building gopls: %w", err)
	}
	return nil
}

// warmCompletion has gopls read all packages once. With an empty cache it answers too late for GoNB. It is of no harm if this fails.
func (k *Kernel) warmCompletion(ctx context.Context) {
	if k.goplsBin != "" {
		env := append(k.environ(), "GOPROXY=off", "PATH="+k.goBin+string(filepath.ListSeparator)+os.Getenv("PATH"))
		_, _ = output(ctx, command(ctx, k.Module, env, filepath.Join(k.goplsBin, "gopls"), "check", filepath.Join("notebooks", "report", "report.go")))
	}
}
