//go:build !linux

package vettool

func useHugePages(int) {}
