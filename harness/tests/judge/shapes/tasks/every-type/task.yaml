title: Every kind of type
reference: good.cu
headers: [include]
entry: Summary geo::step<long>(Particle* p, Grid<long> grid, float2 shift, const Mode& mode, __half scale, int& visits)
buffers:
  p: {size: grid.count, fill: "uniform(-4, 4)", output: true, tolerance: {pos: 1e-6, vel: {x: 0.5}}}
  grid.cells: {size: grid.count, output: true, where: i < abs(returned.count)}
cases:
  listed: {grid.count: 20, shift: [0.25, 8], mode: back, scale: 1.5, visits: 41}
  mapped: {grid: {count: 3}, shift: {x: 1, y: 2}, mode: Mode::forth, scale: 2, visits: 0}
rubric:
  correct: {points: 70, correct: all}
  clean: {points: 30, needs: listed, clean: all}
