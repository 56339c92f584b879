// Stands in for nvToolsExt.h, whose functions are now in a header that needs no library.
#pragma once

#include <nvtx3/nvToolsExt.h>
