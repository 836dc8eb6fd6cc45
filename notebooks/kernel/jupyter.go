package kernel

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

//go:embed runall.py
var runAllScript string

// configureJupyter writes the kernelspec and JupyterLab's settings. Each module
// has its own, so that checkouts and versions can share a home.
func (k *Kernel) configureJupyter() error {
	k.jupyter = k.path("jupyter", digest(k.Module, k.toolBin, k.goBin))
	// Jupyter expands ${NAME} in a kernelspec's environment, and reads $$ as $.
	path := strings.ReplaceAll(k.toolBin+string(filepath.ListSeparator)+k.goBin, "$", "$$")
	runAll := filepath.Join(k.jupyter, "runall.py")
	files := map[string]any{
		"data/kernels/gonb/kernel.json": map[string]any{
			"argv":           []string{k.python, "-I", runAll, "{connection_file}", filepath.Join(k.toolBin, "gonb"), "-raw_error", "-go_work=" + k.Module},
			"display_name":   "Go (gonb)",
			"language":       "go",
			"interrupt_mode": "message",
			// GoNB runs "go get" for each cell, which must neither wait for a network nor move a version.
			"env": map[string]string{"GOPROXY": "off", "PATH": path + string(filepath.ListSeparator) + "${PATH}"},
		},
		"config/labconfig/default_setting_overrides.json": map[string]any{
			"@jupyterlab/apputils-extension:notification": map[string]any{"fetchNews": "false", "checkForUpdates": false},
			// GoNB connects to gopls 12 seconds after it starts, and JupyterLab would wait only one for an answer.
			"@jupyterlab/completer-extension:manager": map[string]any{"providerTimeout": 30_000},
			"@jupyterlab/docmanager-extension:plugin": map[string]any{"defaultViewers": map[string]string{"markdown": "Markdown Preview"}},
			"@jupyterlab/notebook-extension:tracker":  map[string]any{"codeCellConfig": map[string]any{"lineNumbers": false, "lineWrap": true}},
		},
	}
	for name, content := range files {
		if err := writeJSON(filepath.Join(k.jupyter, name), content); err != nil {
			return fmt.Errorf("configuring Jupyter: %w", err)
		}
	}
	return renameio.WriteFile(runAll, []byte(runAllScript), 0o644)
}

func writeJSON(path string, content any) error {
	text, err := json.MarshalIndent(content, "", " ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, append(text, '\n'), 0o644)
}

// jupyterCommand prepares Python with Jupyter's folders made private. scratch,
// which the caller removes, takes the token, the kernels' keys and GoNB's builds.
func (k *Kernel) jupyterCommand(ctx context.Context, dir, scratch string, args ...string) *exec.Cmd {
	env := append(k.environ(),
		"JUPYTER_DATA_DIR="+filepath.Join(k.jupyter, "data"),
		"JUPYTER_CONFIG_DIR="+filepath.Join(k.jupyter, "config"),
		"JUPYTER_RUNTIME_DIR="+scratch,
		"JUPYTER_PREFER_ENV_PATH=0",
		"IPYTHONDIR="+filepath.Join(k.jupyter, "ipython"),
		// The user's choice of theme and the like outlives a version.
		"JUPYTERLAB_SETTINGS_DIR="+k.path("settings"),
		"TMPDIR="+scratch,
	)
	return command(ctx, dir, env, k.python, append([]string{"-I", "-X", "utf8"}, args...)...)
}
