package api

import (
	"strings"

	"github.com/pairlint/pairlint/native"
)

// A Family says how handles of one pair of the cuda rule pack are released.
type Family struct {
	Driver, Runtime *Symbol // either may be nil
	// Operands lists the releaser's arguments: Handle, One, Null, or the name of a
	// value that the adopter supplies. "&" before one passes its address.
	Operands []string
}

// The operands that the adopter does not supply.
const (
	Handle = "handle"
	One    = "1"
	Null   = "NULL"
)

// Families has the families by the names of their pairs.
var Families = map[string]Family{
	"cuda.memory":            family("handle", MemFree, runtimeFree),
	"cuda.graphmemory":       family("handle", MemFree, runtimeFree),
	"cuda.host":              family("handle", MemFreeHost, cudart("cudaFreeHost", "i:p")),
	"cuda.registration":      family("handle", MemHostUnregister, cudart("cudaHostUnregister", "i:p")),
	"cuda.ipc":               family("handle", cu("cuIpcCloseMemHandle", "i:Q"), cudart("cudaIpcCloseMemHandle", "i:p")),
	"cuda.array":             either("cuArrayDestroy", "cudaFreeArray", "handle", "i:p"),
	"cuda.mipmap":            either("cuMipmappedArrayDestroy", "cudaFreeMipmappedArray", "handle", "i:p"),
	"cuda.pool":              either("cuMemPoolDestroy", "cudaMemPoolDestroy", "handle", "i:p"),
	"cuda.range":             family("handle size", cu("cuMemAddressFree", "i:QQ"), nil),
	"cuda.allocation":        family("handle", cu("cuMemRelease", "i:Q"), nil),
	"cuda.mapping":           family("handle size", cu("cuMemUnmap", "i:QQ"), nil),
	"cuda.multicast":         family("handle device offset size", cu("cuMulticastUnbind", "i:QiQQ"), nil),
	"cuda.context":           family("handle", Driver.add("cuCtxDestroy_v2", "i:p", Optional|Releases), nil),
	"cuda.primary":           family("handle", PrimaryCtxRelease, nil),
	"cuda.green":             family("handle", cu("cuGreenCtxDestroy", "i:p"), nil),
	"cuda.peerdevice":        family("handle", nil, cudart("cudaDeviceDisablePeerAccess", "i:i")),
	"cuda.peercontext":       family("handle", cu("cuCtxDisablePeerAccess", "i:p"), nil),
	"cuda.stream":            family("handle", StreamDestroy, cudart("cudaStreamDestroy", "i:p")),
	"cuda.event":             family("handle", EventDestroy, cudart("cudaEventDestroy", "i:p")),
	"cuda.module":            family("handle", ModuleUnload, nil),
	"cuda.library":           either("cuLibraryUnload", "cudaLibraryUnload", "handle", "i:p"),
	"cuda.link":              family("handle", cu("cuLinkDestroy", "i:p"), nil),
	"cuda.graph":             family("handle", GraphDestroy, cudart("cudaGraphDestroy", "i:p")),
	"cuda.node":              either("cuGraphDestroyNode", "cudaGraphDestroyNode", "handle", "i:p"),
	"cuda.exec":              family("handle", GraphExecDestroy, cudart("cudaGraphExecDestroy", "i:p")),
	"cuda.userobject":        either("cuUserObjectRelease", "cudaUserObjectRelease", "handle 1", "i:pI"),
	"cuda.texture":           either("cuTexObjectDestroy", "cudaDestroyTextureObject", "handle", "i:Q"),
	"cuda.surface":           either("cuSurfObjectDestroy", "cudaDestroySurfaceObject", "handle", "i:Q"),
	"cuda.texref":            family("handle", cu("cuTexRefDestroy", "i:p"), nil),
	"cuda.externalmemory":    either("cuDestroyExternalMemory", "cudaDestroyExternalMemory", "handle", "i:p"),
	"cuda.externalsemaphore": either("cuDestroyExternalSemaphore", "cudaDestroyExternalSemaphore", "handle", "i:p"),
	"cuda.notification":      either("cuDeviceUnregisterAsyncNotification", "cudaDeviceUnregisterAsyncNotification", "device handle", "i:ip"),
	"cuda.logs":              either("cuLogsUnregisterCallback", "cudaLogsUnregisterCallback", "handle", "i:p"),
	"cuda.graphics":          either("cuGraphicsUnregisterResource", "cudaGraphicsUnregisterResource", "handle", "i:p"),
	"cuda.graphicsmap":       family("1 &handle stream", cu("cuGraphicsUnmapResources", "i:I&pp"), cudart("cudaGraphicsUnmapResources", "i:i&pp")),
	"cuda.glbuffer":          either("cuGLUnregisterBufferObject", "cudaGLUnregisterBufferObject", "handle", "i:I"),
	"cuda.glmap":             either("cuGLUnmapBufferObject", "cudaGLUnmapBufferObject", "handle", "i:I"),
	"cuda.eglconsumer":       either("cuEGLStreamConsumerDisconnect", "cudaEGLStreamConsumerDisconnect", "&handle", "i:&p"),
	"cuda.eglproducer":       either("cuEGLStreamProducerDisconnect", "cudaEGLStreamProducerDisconnect", "&handle", "i:&p"),
	"cuda.eglframe":          either("cuEGLStreamConsumerReleaseFrame", "cudaEGLStreamConsumerReleaseFrame", "&connection handle &stream", "i:&pp&p"),
	// No context is made current for this one: a locked process blocks on other calls.
	"cuda.checkpoint": family("handle NULL", Driver.add("cuCheckpointProcessUnlock", "i:ip", Optional|Releases), nil),
	"cuda.profiler":   either("cuProfilerStop", "cudaProfilerStop", "", "i:"),
}

var runtimeFree = cudart("cudaFree", "i:p")

func cu(name string, sig native.Signature) *Symbol {
	return Driver.add(name, sig, Optional|Releases|InContext)
}

func cudart(name string, sig native.Signature) *Symbol {
	return Runtime.add(name, sig, Optional|Releases|InContext)
}

func family(operands string, driver, runtime *Symbol) Family {
	return Family{Driver: driver, Runtime: runtime, Operands: strings.Fields(operands)}
}

// either is a family whose two releasers have the same signature.
func either(driver, runtime, operands string, sig native.Signature) Family {
	return family(operands, cu(driver, sig), cudart(runtime, sig))
}

// Supplied returns the names of the operands that the adopter supplies, in order.
func (f Family) Supplied() []string {
	var names []string
	for _, operand := range f.Operands {
		if name := strings.TrimPrefix(operand, "&"); name != Handle && name != One && name != Null {
			names = append(names, name)
		}
	}
	return names
}

// Values returns the value of each operand, given one for each of f.Supplied.
func (f Family) Values(handle uintptr, supplied []uintptr) []uintptr {
	values := make([]uintptr, len(f.Operands))
	for i, operand := range f.Operands {
		switch strings.TrimPrefix(operand, "&") {
		case Handle:
			values[i] = handle
		case One:
			values[i] = 1
		case Null:
		default:
			values[i], supplied = supplied[0], supplied[1:]
		}
	}
	return values
}
