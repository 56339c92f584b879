#include <cstdio>
#include <cstdlib>

int count_threads(int threads);

int main(int, char** arguments) { std::printf("counted %d\n", count_threads(std::atoi(arguments[1]))); }
