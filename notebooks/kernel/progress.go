package kernel

import (
	"fmt"
	"time"
)

func (k *Kernel) say(format string, args ...any) {
	fmt.Fprintf(k.progress, format+"\n", args...)
}

// sayIfSlow announces a step that usually has nothing to do, unless stop is called soon.
func (k *Kernel) sayIfSlow(message string) (stop func()) {
	said := make(chan struct{})
	timer := time.AfterFunc(3*time.Second, func() {
		k.say("%s", message)
		close(said)
	})
	return func() {
		if !timer.Stop() {
			<-said
		}
	}
}
