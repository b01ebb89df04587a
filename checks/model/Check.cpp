//===- Check.cpp - The catalogue of checks --------------------------------===//

#include "model/Check.h"

llvm::ArrayRef<tl_atomic::CheckInfo> tl_atomic::allChecks() {
  static constexpr CheckInfo Checks[] = {
      {"tl-atomic-unsupported-dtype",
       "The called API has no such operation for the destination's type"},
      {"tl-atomic-unsupported-arch",
       "The operation exists, but not on one of the targets"},
      {"tl-atomic-missing-cast",
       "The value needs a numeric conversion and does not get it"},
      {"tl-atomic-minmax-sign",
       "Min or max compares in another order than the object's own"},
      {"tl-atomic-tma-dtype",
       "A bulk (TMA) reduction does not support the element type"},
      {"tl-atomic-type-pun", "The destination is updated as a type with other "
                             "arithmetic or a greater width"},
      {"tl-atomic-memory-order",
       "A requested memory order is illegal, dropped or weakened"},
      {"tl-atomic-address-space",
       "The destination is in memory that the operation cannot update"},
      {"tl-atomic-misaligned",
       "A vector or bulk operand is misaligned, or a bulk size is invalid"},
      {"tl-atomic-cas-loop",
       "A compare-and-swap loop can hang, or spills into a neighbour"},
      {"tl-atomic-polyfill",
       "A home-made overload clashes with or hides a built-in"},
  };
  return Checks;
}
