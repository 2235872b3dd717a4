"""The worked arithmetic, Ax = b, gradient descent and LMS."""
