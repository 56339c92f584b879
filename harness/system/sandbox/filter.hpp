// The seccomp filter of a sandbox.
#pragma once

#include <linux/filter.h>

#include "system/sandbox/sandbox.hpp"

namespace warpgrade {

// Stands for the confined process's id, which is not known until it exists. No process has this one.
inline constexpr std::uint32_t own_process_placeholder = 0x7EADBEEF;

std::vector<sock_filter> build_filter(Isolation isolation, const Command& command);

}  // namespace warpgrade
