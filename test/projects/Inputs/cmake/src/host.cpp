int binCount() { return 64; }
