#pragma once

int* upload(const int* values, int count);
void download(int* values, const int* on_card, int count);
// When the library was compiled.
const char* compiled_at();
