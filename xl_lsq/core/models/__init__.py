"""The fit, and the models that make one."""
