#include <stdio.h>

int main(void) { return puts("#define GREETING \"doubling\"") < 0; }
