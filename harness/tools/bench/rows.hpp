// The benchmark's rows. main.cpp names them.
#pragma once

#include "tools/bench/bench.hpp"

namespace warpgrade::bench {

void measure_grade(Bench& bench);
void measure_check(Bench& bench);
void measure_gpu_stage(Bench& bench);
void measure_repeatability(Bench& bench);
void measure_references(Bench& bench);
void measure_simulator(Bench& bench);
void measure_kernels(Bench& bench);
void measure_estimates(Bench& bench);
void measure_memory(Bench& bench);
void measure_tensor_cores(Bench& bench);
void measure_large_class(Bench& bench);

}  // namespace warpgrade::bench
