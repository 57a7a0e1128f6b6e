"""The engine that turns the core language into machine code, through llvmlite."""
