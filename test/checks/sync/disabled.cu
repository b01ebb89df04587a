// RUN: %python %S/../check.py %s %t --strict
// A launch that a constant switches off is no witness.
#define USE_TILES 1

__global__ void never_launched(int *total) {
  *total += 1; // expect: lost-update (unsafe): (strict)
  // FIXED: atomicAdd(total, 1);
}

__global__ void launched_alone(int *total) { *total += 2; }

void launch(int *total) {
  if (USE_TILES) {
    launched_alone<<<1, 1>>>(total);
  } else {
    never_launched<<<2, 64>>>(total);
    launched_alone<<<2, 64>>>(total);
  }
}
