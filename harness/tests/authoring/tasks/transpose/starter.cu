void transpose(const double* in, double* out, unsigned rows, size_t columns) {}
