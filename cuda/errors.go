package cuda

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pairlint/pairlint/handle"
)

// The errors that this package finds itself. Those of the driver are [Result] values.
var (
	// ErrNoLibrary is the error of loading a driver, compiler or runtime that is missing or unusable.
	ErrNoLibrary = errors.New("cuda: cannot load")
	// ErrClosed is the error of using an owner that is closed, nil or zero.
	ErrClosed = handle.ErrClosed
	// ErrWrongContext is the error of using handles of two contexts together.
	ErrWrongContext = errors.New("cuda: wrong context")
	// ErrSize is the error of a length, range or index that does not fit.
	ErrSize = errors.New("cuda: wrong size")
	// ErrArgument is the error of launch arguments that do not fit the kernel, and of other bad input.
	ErrArgument = errors.New("cuda: wrong argument")
	// ErrElement is the error of a type that holds Go pointers, or has no size.
	ErrElement = errors.New("cuda: wrong element type")
	// ErrCapture is the error of something that cannot be done in a capture, or outside one.
	ErrCapture = errors.New("cuda: wrong use of a capture")
)

var errNilFunc = fmt.Errorf("%w: the function is nil", ErrArgument)

func closedError(kind string) error { return fmt.Errorf("cuda: %s: %w", kind, ErrClosed) }

// A CompilerResult is an error code of NVRTC, an nvrtcResult. It is a plain value.
type CompilerResult int32

// The errors of NVRTC that its input can cause.
const (
	ErrCompilerOption CompilerResult = 5  // NVRTC_ERROR_INVALID_OPTION
	ErrCompilation    CompilerResult = 6  // NVRTC_ERROR_COMPILATION
	ErrNameExpression CompilerResult = 10 // NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID
)

// Error gives r's name in C, and its number.
func (r CompilerResult) Error() string {
	name, ok := compilerResultNames[r]
	if ok {
		name = "NVRTC_ERROR_" + name
	}
	return describe(name, int32(r))
}

// A CompileError is the failure of NVRTC, or of the driver to load a module, with
// what the compiler said. It is not changed once it is returned.
type CompileError struct {
	Err error // wraps a CompilerResult or a Result
	Log string
}

// Error gives the failure, and then the log.
func (e *CompileError) Error() string {
	if e.Log == "" {
		return e.Err.Error()
	}
	return e.Err.Error() + "\n" + e.Log
}

// Unwrap returns e.Err.
func (e *CompileError) Unwrap() error { return e.Err }

// A RuntimeError is an error code of the runtime API, a cudaError_t. It is a plain value.
type RuntimeError struct {
	Code int32
	Name string
}

// Error gives the name and the number.
func (e RuntimeError) Error() string { return describe(e.Name, e.Code) }

// Unwrap returns the Result with the same number: the two APIs number the errors
// that they share alike.
func (e RuntimeError) Unwrap() error { return Result(e.Code) }

// join is [errors.Join], except that a lone error stays itself.
func join(first, second error) error {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	return errors.Join(first, second)
}
