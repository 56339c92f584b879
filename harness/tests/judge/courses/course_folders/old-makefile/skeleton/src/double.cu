void double_all(int* values, int count) {}
