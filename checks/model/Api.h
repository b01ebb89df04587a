//===- Api.h - The shapes of known atomic functions -------------*- C++ -*-===//
//
// A name gives only a call's shape: which argument is what, and which operation
// is meant. What a library's function does is read from its body.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_MODEL_API_H
#define TL_ATOMIC_MODEL_API_H

#include "model/Operation.h"
#include "llvm/ADT/ArrayRef.h"

namespace tl_atomic {

enum class Family : uint8_t {
  Builtin,
  AtomicRef,
  Ptx,
  Runtime,
  TileLang,
  PyTorch,
  Configured,
};

/// Every call has the destination first (AtomicRef: as its object), then
/// operands(), then an order if it takes one.
struct Api {
  Family From = Family::Builtin;
  Operation Op = Operation::Add;
  uint8_t Lanes = 1;
  Scope Visibility = Scope::Device;
  /// A bulk reduction, whose arguments have a shape of their own.
  bool IsBulk = false;

  unsigned operands() const {
    if (Op == Operation::Load)
      return 0;
    return Op == Operation::CompareSwap ? 2 : 1;
  }
  bool takesOrder() const {
    return From == Family::AtomicRef || From == Family::Runtime ||
           (From == Family::TileLang && !IsBulk);
  }
};

struct BuiltinName {
  llvm::StringLiteral Name;
  Operation Op;
};

/// CUDA's built-ins, without their _block and _system forms.
llvm::ArrayRef<BuiltinName> builtinNames();

/// The free function of CUDA, TileLang or PyTorch with this unqualified name.
std::optional<Api> findFunction(llvm::StringRef Name);
/// The member of cuda::atomic_ref and cuda::atomic, such as "operator+=".
std::optional<Api> findAtomicMember(llvm::StringRef Name);
/// The function in namespace tl_atomic.
std::optional<Api> findRuntimeFunction(llvm::StringRef Name);

/// Whether a call by this name is an atomic, whatever it resolves to.
bool namesAtomic(llvm::StringRef Name);

/// Who provides \p From, as the subject of a sentence.
llvm::StringRef provider(Family From);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_API_H
