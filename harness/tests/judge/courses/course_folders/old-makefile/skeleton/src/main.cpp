#include <cstdio>
#include <fstream>
#include <vector>

#include "card.h"
#include "stamp.h"

void double_all(int* values, int count);

int main(int, char** arguments) {
    std::vector<int> values;
    std::ifstream input(arguments[1]);
    for (int value; input >> value;) values.push_back(value);
    double_all(values.data(), values.size());
    std::ofstream output(arguments[2]);
    for (int value : values) output << value << "\n";
    std::printf("%s with the library of %s\n", GREETING, compiled_at());
}
