# The form of the input, for `judge stress`. Each line here is one line of the input.
n = 1..200000
array(n, -1e9..1e9)
