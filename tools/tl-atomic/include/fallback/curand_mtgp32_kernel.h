// Clang's CUDA wrapper includes this cuRAND header and uses nothing from it.
// conda and PyPI package cuRAND apart from the toolkit, so it may be missing.
