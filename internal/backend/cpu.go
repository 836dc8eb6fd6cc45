package backend

import (
	"os"
	"strings"
	"sync"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends/xla"
)

// tuneCompiler lets XLA compile small batched matrix products, such as a window's attention, in line. It otherwise
// calls a library for each matrix, which takes five times as long. Despite the flag's name, large products still use all threads.
func tuneCompiler() {
	const variable, flag = "XLA_FLAGS", "--xla_cpu_multi_thread_eigen"
	// Flags that do not start with a dash are the name of a file.
	if flags := strings.TrimSpace(os.Getenv(variable)); flags == "" || flags[0] == '-' && !strings.Contains(flags, flag) {
		_ = os.Setenv(variable, strings.TrimSpace(flags+" "+flag+"=false")) // a valid name cannot fail
	}
}

var threadsMutex sync.Mutex

// openCPU opens XLA's CPU plugin with one thread, or with one for each core.
func openCPU(plugin string, oneThread bool) (*xla.Backend, error) {
	// The plugin takes its number of threads from the environment alone, and starts at least one for each of its devices, which are four by default.
	const variable = "PJRT_NPROC"
	threadsMutex.Lock()
	defer threadsMutex.Unlock()
	if oneThread {
		if before, set := os.LookupEnv(variable); set {
			defer os.Setenv(variable, before)
		} else {
			defer os.Unsetenv(variable)
		}
		_ = os.Setenv(variable, "1")
	}
	return xla.NewWithOptions(plugin, pjrt.NamedValuesMap{"cpu_device_count": int64(1)})
}
