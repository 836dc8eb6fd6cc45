//go:build !linux

package backend

func tuneAllocator() {}
func returnMemory()  {}
