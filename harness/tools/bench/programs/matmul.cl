// The kernel of matmul.cu, line for line, in OpenCL.
#define TILE 16

kernel void multiply(global const float* a, global const float* b, global float* c, int n) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int row = get_group_id(1) * TILE + y;
  const int column = get_group_id(0) * TILE + x;
  float sum = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = (row < n && start + x < n) ? a[row * n + start + x] : 0.0f;
    b_tile[y][x] = (start + y < n && column < n) ? b[(start + y) * n + column] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; ++i) sum += a_tile[y][i] * b_tile[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < n && column < n) c[row * n + column] = sum;
}
