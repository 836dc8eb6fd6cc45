package backend

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// Hardware names the processor, and counts the cores that this process may use.
func Hardware() string {
	name := strings.TrimSpace(cpuid.CPU.BrandName)
	if cpuid.CPU.Family > 0 { // a virtual machine may give all generations one name
		name += fmt.Sprintf(" (family %d, model %d)", cpuid.CPU.Family, cpuid.CPU.Model)
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s/%s, cores: %d", name, runtime.GOOS, runtime.GOARCH, runtime.NumCPU()))
}
