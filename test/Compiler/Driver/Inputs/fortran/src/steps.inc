integer, parameter :: steps = 4
