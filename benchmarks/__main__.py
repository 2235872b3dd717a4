import os
import platform
import sys
from importlib import import_module, metadata

NAMES = (
    "accuracy",
    "curves",
    "curve_recovery",
    "curve_speed",
    "alarms",
    "forecasts",
    "fits",
    "models",
    "outputs",
    "rolling",
    "interfaces",
    "scaling",
    "freezes",
    "bridge",
    "bridge_scaling",
    "calc",
    "calc_scaling",
)

versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("numpy", "scipy", "pandas"))
print(
    f"Python {platform.python_version()}, {versions}; {platform.machine()}, {os.cpu_count()} cores"
)
for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"Choose from: {', '.join(NAMES)}")
    print(f"\n## {name.capitalize().replace('_', ' ')}\n")
    import_module(f"benchmarks.{name}").main()
