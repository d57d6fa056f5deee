// Cuts a stack's tiles into bundles for a GPU. Neighbouring tiles have most of their shared diagonals in common.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/split.hpp"

namespace queens::split {

struct Bundling {
  std::vector<Bundle> bundles;
  double passing = 0;  // the mean share of the probes that pass a tile's sieve
};

// `shared` has each tile's diagonals, and `spared` the share of probes that avoid each one, both in the tiles' window.
// `probes` is about how many a block will take.
Bundling bundle_tiles(std::span<const u32> shared, const std::array<double, 32>& spared, double probes);

}  // namespace queens::split
