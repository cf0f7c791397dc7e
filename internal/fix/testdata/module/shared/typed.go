package shared

import "os"

func VariableHasATypeThatVaries(path string) (err error) {
	var f source
	f, err = os.Open(path)
	if err != nil {
		return err
	}
	_, err = f.Read(nil)
	return err
}
