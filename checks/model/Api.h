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
  /// nvcc's __nv_atomic_* functions.
  NvAtomic,
};

/// How a call differs from the runtime's function for the same operation.
enum class Form : uint8_t {
  Plain,
  /// A load that repeats until the cell differs from its operand.
  Wait,
  /// A member of atomic_flag, whose operand is implied.
  Flag,
  /// Operands and the result are passed through pointers.
  Generic,
  /// Any number of destinations, each with its operand, and no order.
  Pairs,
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
  Form Passes = Form::Plain;

  unsigned operands() const {
    if (Passes == Form::Flag || (Op == Operation::Load && Passes != Form::Wait))
      return 0;
    return Op == Operation::CompareSwap ? 2 : 1;
  }
  /// Whether an order follows the operands.
  bool takesOrder() const {
    if (From == Family::NvAtomic)
      return Passes == Form::Plain && Op != Operation::CompareSwap;
    return From == Family::AtomicRef ||
           (From == Family::Runtime && Passes != Form::Pairs) ||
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
/// The member of cuda::atomic_ref, atomic or atomic_flag, such as "operator+=".
std::optional<Api> findAtomicMember(llvm::StringRef Name);
/// The function in namespace tl_atomic.
std::optional<Api> findRuntimeFunction(llvm::StringRef Name);

/// The scope that a __NV_THREAD_SCOPE_* constant stands for.
std::optional<Scope> toNvScope(uint64_t Number);

/// Whether a call by this name is an atomic, whatever it resolves to.
bool namesAtomic(llvm::StringRef Name);

/// Who provides \p From, as the subject of a sentence.
llvm::StringRef provider(Family From);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_API_H
