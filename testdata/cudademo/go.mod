module cudademo

go 1.26.0
