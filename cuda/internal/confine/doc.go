// Package confine keeps NVRTC from ending a Go process. NVRTC's front end was written to
// be a program of its own, and takes two things for granted that a Go process cannot give:
//
//   - That the signal handlers are its to set. A library's first compile installs one for
//     SIGINT and SIGTERM that exits, and then puts the old ones back without SA_ONSTACK,
//     which Go needs. See [KeepSignals].
//   - That it runs on the main thread, whose stack can grow. It recurses for each level of
//     the source, and a goroutine calls C on whichever thread it has. See [Call].
//
// Both remedies are for Linux, on amd64 and arm64.
package confine
