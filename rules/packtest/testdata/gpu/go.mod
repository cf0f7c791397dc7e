module gpu

go 1.26.0
