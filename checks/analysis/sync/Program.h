//===- Program.h - A kernel's terms, ready to be run ------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_PROGRAM_H
#define TL_ATOMIC_ANALYSIS_SYNC_PROGRAM_H

#include "analysis/events/EventGraph.h"
#include "llvm/ADT/SetVector.h"

namespace tl_atomic {

/// The terms that an event graph uses, numbered densely. Zero stands for none.
class Program {
public:
  struct Step : Term {
    Symbol Id = 0;
    std::array<unsigned, 3> Inputs{};
    /// One more than the index of the last loop in which it is computed anew,
    /// and of the last in which its value can change.
    unsigned Loop = 0, Carrier = 0;
    /// The threads of a block may disagree on it.
    bool Diverges = false;
    /// The operand that it combines with a shuffle of that operand, if any.
    unsigned Reduces = 0, Shuffle = 0;

    /// Whether memory gives it, or something that is not followed.
    bool isData() const { return What == Load || What == Fetch || isObscure(); }
  };
  struct Operands {
    unsigned Guard = 0, Address = 0, Result = 0, Expected = 0, Operand = 0;
  };
  struct Loop : EventGraph::Loop {
    unsigned Entered = 0, Repeated = 0, Ended = 0;
    llvm::SmallVector<unsigned, 2> Carried;
    /// One more than the index of the last loop inside it.
    unsigned InnerEnd = 0;
    /// How many trips are run if their number is known, and the time that is
    /// set aside for each.
    unsigned MaxTrips = 0;
    uint64_t Span = 0;
    bool HasBarrier = false, Converges = false;
    /// A fence wider than the block is in it, and not only in an inner loop.
    bool HasOwnFence = false;
    /// It tests its counter for a later value than those of its first trips.
    bool NamesLateTrip = false;

    uint64_t duration() const { return Span * (MaxTrips + 1); }
  };

  explicit Program(const EventGraph &Graph);

  const Step &operator[](unsigned Index) const { return Steps[Index]; }
  llvm::ArrayRef<Step> steps() const { return Steps; }
  const Operands &operands(unsigned Node) const { return ByNode[Node]; }
  llvm::ArrayRef<Loop> loops() const { return Loops; }

  /// Whether its loops nest too deeply to be run.
  bool isTooDeep() const { return IsTooDeep; }

  /// The tests that the guard of \p Node joins with "and", and those joints.
  llvm::SmallSetVector<unsigned, 8> conjuncts(unsigned Node) const {
    return conjunctsOf(ByNode[Node].Guard);
  }
  llvm::SmallSetVector<unsigned, 8> conjunctsOf(unsigned Index) const;
  /// Those tests that no barrier of the block stands under. On the others, the
  /// threads of a block agree.
  llvm::ArrayRef<unsigned> ownTests(unsigned Node) const;
  /// Whether all threads of a block come to \p Node if any does.
  bool isForWholeBlock(unsigned Node) const {
    return llvm::none_of(ownTests(Node),
                         [&](unsigned Test) { return Steps[Test].Diverges; });
  }

  /// Whether a barrier of the block stands under a test of step \p Index, so
  /// that all threads must find the same.
  bool steersBarrier(unsigned Index) const {
    return llvm::any_of(UnderBarriers, [&](unsigned Test) {
      return Steps[Test].Op != clang::BO_LAnd && uses(Test, Index);
    });
  }

  /// Whether one test leads to the node \p A if it holds, and else to \p B, or
  /// the other way round.
  bool areInOtherArms(unsigned A, unsigned B) const;
  /// Whether what \p Node stores is computed from a load of the same address.
  bool rewrites(unsigned Node) const;
  /// Whether step \p Index is computed from a member of blockIdx.
  bool usesBlockIndex(unsigned Index) const {
    return mentions(Index, [&](unsigned Each) {
      return Steps[Each].isMemberOf(BlockIndex);
    });
  }
  /// The same for the result of an atomic.
  bool usesFetch(unsigned Index) const {
    return mentions(
        Index, [&](unsigned Each) { return Steps[Each].What == Term::Fetch; });
  }
  /// Without the casts around it.
  unsigned peel(unsigned Index) const;
  /// Whether it is a sum of which one term is a variable that a loop adds to.
  bool isStrided(unsigned Index, unsigned Depth = 0) const;
  /// The value on the first trip of any loop, if that is a constant.
  std::optional<int64_t> firstValue(unsigned Index) const;
  /// Whether \p Test holds for a step from which \p Index is computed, or for
  /// that itself. The search ends at loads, unless \p ThroughLoads.
  bool mentions(unsigned Index, llvm::function_ref<bool(unsigned)> Test,
                bool ThroughLoads = false) const;
  bool uses(unsigned Index, unsigned Source, bool ThroughLoads = false) const {
    return Source && mentions(
                         Index, [&](unsigned Each) { return Each == Source; },
                         ThroughLoads);
  }

private:
  unsigned compile(Symbol Id, unsigned Depth = 0);
  void findReduction(Step &New) const;
  void spreadDivergence();
  void planLoops(const EventGraph &Graph);

  const Terms &Table;
  std::vector<Step> Steps{1};
  std::vector<Operands> ByNode;
  std::vector<Loop> Loops;
  llvm::DenseMap<Symbol, unsigned> Indices;
  /// For the results of reads and for the numbers of loops, as in Step::Loop.
  llvm::DenseMap<Symbol, std::pair<unsigned, bool>> ReadIn;
  llvm::DenseMap<int64_t, unsigned> LoopsById;
  std::vector<unsigned> Unfinished;
  mutable Evaluator FirstTrip;
  llvm::DenseSet<unsigned> UnderBarriers;
  /// By the guard.
  mutable llvm::DenseMap<unsigned, llvm::SmallVector<unsigned, 0>> OwnTests;
  bool IsTooDeep = false;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_PROGRAM_H
