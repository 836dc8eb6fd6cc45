package kernel

// What a user finds on opening JupyterLab: the first page, and the programs in a terminal.

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const firstPage = "README.md"

// openFirstPage makes a first visit to JupyterLab show dir's README. Later visits restore the user's own tabs.
func (k *Kernel) openFirstPage(dir string) error {
	// JupyterLab names a workspace's file after the start of its name's SHA-256.
	workspace := filepath.Join(k.jupyter, "config", "lab", "workspaces", "default-37a8.jupyterlab-workspace")
	_, noPage := os.Stat(filepath.Join(dir, firstPage))
	if _, noWorkspace := os.Stat(workspace); noPage != nil || noWorkspace == nil {
		return nil
	}
	type object = map[string]any
	const tab = "markdownviewer-widget:" + firstPage
	return writeJSON(workspace, object{
		"metadata": object{"id": "default"},
		"data": object{
			"layout-restorer:data": object{
				"main": object{"current": tab, "dock": object{"type": "tab-area", "currentIndex": 0, "widgets": []string{tab}}},
				"left": object{"collapsed": false, "current": "filebrowser"},
			},
			tab: object{"data": object{"path": firstPage, "factory": "Markdown Preview"}},
		},
	})
}

// labPath returns the PATH of JupyterLab's kernels and terminals. It links program, unless that is "", into scratch as graphnb.
func (k *Kernel) labPath(scratch, program string) (string, error) {
	bin := filepath.Join(scratch, "bin")
	err := os.Mkdir(bin, 0o755)
	if err == nil && program != "" {
		err = os.Symlink(program, filepath.Join(bin, "graphnb"))
	}
	folders := slices.DeleteFunc([]string{bin, k.goplsBin, os.Getenv("PATH")}, func(folder string) bool { return folder == "" })
	return strings.Join(folders, string(filepath.ListSeparator)), err
}

// terminalFlag gives terminals the user's shell. Jupyter would start it as a login shell, which resets PATH.
func terminalFlag() string {
	return fmt.Sprintf(`--ServerApp.terminado_settings={"shell_command": [%q]}`, cmp.Or(os.Getenv("SHELL"), "bash"))
}
