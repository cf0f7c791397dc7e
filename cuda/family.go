package cuda

// A Family is a kind of handle that [Context.Adopt] can take. Its value is the name of
// its pair in pairlint's cuda pack.
type Family string

// The families, with their releasers in the driver API. Most have a twin in the
// runtime API: see [FromRuntime]. Those that name further values need them from [With].
const (
	FamilyMemory            Family = "cuda.memory"            // cuMemFree
	FamilyGraphMemory       Family = "cuda.graphmemory"       // cuMemFree
	FamilyHostMemory        Family = "cuda.host"              // cuMemFreeHost
	FamilyRegistration      Family = "cuda.registration"      // cuMemHostUnregister
	FamilyIPCMemory         Family = "cuda.ipc"               // cuIpcCloseMemHandle
	FamilyArray             Family = "cuda.array"             // cuArrayDestroy
	FamilyMipmappedArray    Family = "cuda.mipmap"            // cuMipmappedArrayDestroy
	FamilyMemoryPool        Family = "cuda.pool"              // cuMemPoolDestroy
	FamilyAddressRange      Family = "cuda.range"             // cuMemAddressFree, with size
	FamilyAllocation        Family = "cuda.allocation"        // cuMemRelease
	FamilyMapping           Family = "cuda.mapping"           // cuMemUnmap, with size
	FamilyMulticastBinding  Family = "cuda.multicast"         // cuMulticastUnbind, with device, offset, size
	FamilyContext           Family = "cuda.context"           // cuCtxDestroy
	FamilyPrimaryContext    Family = "cuda.primary"           // cuDevicePrimaryCtxRelease; the handle is the device
	FamilyGreenContext      Family = "cuda.green"             // cuGreenCtxDestroy
	FamilyPeerDevice        Family = "cuda.peerdevice"        // cudaDeviceDisablePeerAccess, in the runtime API only
	FamilyPeerContext       Family = "cuda.peercontext"       // cuCtxDisablePeerAccess
	FamilyStream            Family = "cuda.stream"            // cuStreamDestroy
	FamilyEvent             Family = "cuda.event"             // cuEventDestroy
	FamilyModule            Family = "cuda.module"            // cuModuleUnload
	FamilyLibrary           Family = "cuda.library"           // cuLibraryUnload
	FamilyLink              Family = "cuda.link"              // cuLinkDestroy
	FamilyGraph             Family = "cuda.graph"             // cuGraphDestroy
	FamilyGraphNode         Family = "cuda.node"              // cuGraphDestroyNode
	FamilyGraphExec         Family = "cuda.exec"              // cuGraphExecDestroy
	FamilyUserObject        Family = "cuda.userobject"        // cuUserObjectRelease, of one count
	FamilyTexture           Family = "cuda.texture"           // cuTexObjectDestroy
	FamilySurface           Family = "cuda.surface"           // cuSurfObjectDestroy
	FamilyTextureReference  Family = "cuda.texref"            // cuTexRefDestroy
	FamilyExternalMemory    Family = "cuda.externalmemory"    // cuDestroyExternalMemory
	FamilyExternalSemaphore Family = "cuda.externalsemaphore" // cuDestroyExternalSemaphore
	FamilyNotification      Family = "cuda.notification"      // cuDeviceUnregisterAsyncNotification, with device
	FamilyLogsCallback      Family = "cuda.logs"              // cuLogsUnregisterCallback
	FamilyGraphics          Family = "cuda.graphics"          // cuGraphicsUnregisterResource
	FamilyGraphicsMapping   Family = "cuda.graphicsmap"       // cuGraphicsUnmapResources, with stream; of one resource
	FamilyGLBuffer          Family = "cuda.glbuffer"          // cuGLUnregisterBufferObject
	FamilyGLMapping         Family = "cuda.glmap"             // cuGLUnmapBufferObject
	FamilyEGLConsumer       Family = "cuda.eglconsumer"       // cuEGLStreamConsumerDisconnect
	FamilyEGLProducer       Family = "cuda.eglproducer"       // cuEGLStreamProducerDisconnect
	FamilyEGLFrame          Family = "cuda.eglframe"          // cuEGLStreamConsumerReleaseFrame, with connection, stream
	FamilyCheckpointLock    Family = "cuda.checkpoint"        // cuCheckpointProcessUnlock; the handle is the process ID
	FamilyProfiler          Family = "cuda.profiler"          // cuProfilerStop; the handle is ignored
)
