//go:build !linux

package backend

func tuneAllocator() {}
