package top

import _ "example.com/m/app"
