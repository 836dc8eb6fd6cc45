package backend

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// Hardware names the processor, and counts the cores that this process may use.
func Hardware() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s/%s, cores: %d", strings.TrimSpace(cpuid.CPU.BrandName), runtime.GOOS, runtime.GOARCH, runtime.NumCPU()))
}
