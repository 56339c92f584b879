title: Which work counts
reference: flows.cu
entry: void flow(const float* in, float* out, int way)
buffers:
  in: {size: 32, fill: "integers(1, 9)"}
  out: {size: 32, output: true}
cases:
  plain: {way: 0}
  checked: {way: 1}
  relayed: {way: 2}
  argument: {way: 3}
  unused: {way: 4}
  address: {way: 5}
  loop: {way: 6}
  zeros: {way: 7}
  call: {way: 8}
  scalars: {way: 9}
rubric:
  plain: {points: 1, case: plain, require: launches == 1 && computing_launches == 1 && global_load_bytes == 128}
  checked: {points: 1, case: checked, require: launches == 1 && global_load_bytes == 128 && bytes_to_host == 0}
  relayed: {points: 1, case: relayed, require: launches == 1 && bytes_to_host == 128 && bytes_to_device == 128}
  argument: {points: 1, case: argument, require: launches == 2 && bytes_to_host == 4}
  unused: {points: 1, case: unused, require: shared_load_bytes + shared_store_bytes == 0 && global_store_bytes == 128}
  address: {points: 1, case: address, require: shared_load_bytes == 128 && shared_store_bytes == 128}
  loop: {points: 1, case: loop, require: shared_load_bytes >= 256 && shared_store_bytes >= 256}
  zeros: {points: 1, case: zeros, require: shared_load_bytes + shuffles == 0 && launches == 1}
  call: {points: 1, case: call, require: shuffles == 32}
  scalars: {points: 1, case: scalars, require: launches == 1 && global_store_bytes == 128}
