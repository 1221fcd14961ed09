"""What a caller does with an array. `Use` in array.hpp has the same values, and defines them."""

READ, WRITE, VIEW, ADDRESS, LAYOUT = range(5)
