//===- Linear.cpp - Addresses as sums -------------------------------------===//

#include "analysis/speed/Linear.h"

using namespace clang;

namespace tl_atomic {

Linear Linear::of(Symbol Id, const Terms &Table) {
  constexpr unsigned MaxSteps = 256;
  const auto Number = [&](Symbol Part) -> std::optional<uint64_t> {
    const Term T = Table[Part];
    if (T.What != Term::Literal)
      return std::nullopt;
    return T.Number;
  };
  Linear Sum;
  SmallVector<std::pair<Symbol, uint64_t>> Work{{Id, 1}};
  for (unsigned Steps = 0; !Work.empty(); ++Steps) {
    const auto [Part, Times] = Work.pop_back_val();
    const Term T = Steps < MaxSteps ? Table[Part] : Term();
    const auto [L, R, None] = T.Operands;
    const bool IsWide = T.Type.isInteger() && T.Type.bits() >= 32;
    const BinaryOperatorKind Op =
        T.What == Term::Binary && IsWide ? T.Op : BO_Comma;
    const std::optional<uint64_t> Left = Number(L), Right = Number(R);
    if (T.What == Term::Literal)
      Sum.Constant += Times * T.Number;
    else if (T.What == Term::Offset)
      Work.append({{L, Times}, {R, Times * T.Number}});
    else if (T.What == Term::Cast && IsWide)
      Work.emplace_back(L, Times);
    else if (Op == BO_Add || Op == BO_Sub)
      Work.append({{L, Times}, {R, Op == BO_Add ? Times : -Times}});
    else if (Op == BO_Mul && Right)
      Work.emplace_back(L, Times * *Right);
    else if (Op == BO_Mul && Left)
      Work.emplace_back(R, Times * *Left);
    else if (Op == BO_Shl && Right && *Right < 64)
      Work.emplace_back(L, Times << *Right);
    else if (Sum.Factors[Part] == -Times)
      Sum.Factors.erase(Part);
    else
      Sum.Factors[Part] += Times;
  }
  return Sum;
}

} // namespace tl_atomic
