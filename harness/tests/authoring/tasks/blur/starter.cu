void blur(const unsigned char*, unsigned char*, int, int, const float*, float) {}
