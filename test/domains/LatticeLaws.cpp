//===- LatticeLaws.cpp - Holds each domain's join to the lattice laws -----===//
//
// Facts are drawn through each domain's fields(), so a new field is covered
// with no change here. The pools are small, so that facts often agree.
//
//===----------------------------------------------------------------------===//

#include "analysis/domains/Value.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include <random>

using namespace clang;
using namespace tl_atomic;

namespace {

constexpr unsigned Trials = 3000;

class Generator {
public:
  template <class T> T draw() {
    T Fact{};
    fill(Fact);
    return Fact;
  }

  /// Any number that \p Known describes.
  llvm::APInt instanceOf(const llvm::KnownBits &Known) {
    return (llvm::APInt(64, Random()) & ~Known.Zero) | Known.One;
  }

  Generator() {
    for (const Decl *D :
         Unit->getASTContext().getTranslationUnitDecl()->decls())
      if (const auto *Class = dyn_cast<RecordDecl>(D);
          Class && !D->isImplicit())
        llvm::append_range(Fields, Class->fields());
  }

private:
  uint64_t below(uint64_t Bound) { return Random() % Bound; }
  const FieldDecl *field() { return Fields[below(Fields.size())]; }

  void fill(const FieldDecl *&Field) { Field = field(); }
  void fill(const Expr *&E) {
    E = below(3) ? field()->getInClassInitializer() : nullptr;
  }
  void fill(const RecordDecl *&Record) {
    Record = below(3) ? field()->getParent() : nullptr;
  }
  void fill(QualType &Type) {
    Type = below(3) ? field()->getType() : QualType();
  }
  void fill(Element &E) {
    E = {draw<Scalar>(), static_cast<uint8_t>(1 + below(2))};
    if (!E.isKnown())
      E = {};
  }
  void fill(llvm::KnownBits &Bits) {
    const uint64_t Masks[] = {0, 3, 0xff00, ~0ULL, Random()};
    const llvm::APInt Known(64, Masks[below(std::size(Masks))]),
        Number(64, below(2) ? below(4) : Random());
    Bits.One = Known & Number;
    Bits.Zero = Known & ~Number;
  }
  template <bool Kind> void fill(Flag<Kind> &F) { F = below(2) != 0; }
  template <class T, unsigned N> void fill(SmallVector<T, N> &All) {
    for (uint64_t Count = below(3); Count > 0; --Count)
      All.push_back(draw<T>());
  }

  void fill(SignFacts &Facts) {
    fillFields(Facts);
    Facts.Sign = below(2 * Unseen);
  }
  void fill(Pointer &P) {
    fillFields(P);
    // As Pointer::Choices demands.
    llvm::erase(P.Choices, Symbol(0));
    llvm::sort(P.Choices);
    P.Choices.erase(llvm::unique(P.Choices), P.Choices.end());
    if (P.Cell)
      P.Choices.clear();
  }
  void fill(Value &V, unsigned Depth = 0) {
    if (below(8) == 0) {
      V = Value::undefined(0);
      return;
    }
    V.Id = below(3);
    fill(static_cast<BitFacts &>(V));
    fill(static_cast<SignFacts &>(V));
    fill(static_cast<ContentFacts &>(V));
    fill(static_cast<HistoryFacts &>(V));
    fill(V.Lane);
    if (!V.Bits.isZero() && below(2)) {
      V.Address = draw<Pointer>();
      V.Bits.resetAll();
    }
    for (const FieldDecl *Field : Fields) {
      if (Depth < 2 && below(3) == 0) {
        Value Member;
        fill(Member, Depth + 1);
        V.setMember(Field, std::move(Member));
      }
    }
  }

  template <class T> void fillFields(T &Facts) {
    std::apply([&](auto... Field) { (fill(Facts.*Field), ...); }, T::fields());
  }
  template <class T> void fill(T &Fact) {
    if constexpr (std::is_class_v<T>)
      fillFields(Fact);
    else
      Fact = static_cast<T>(below(3));
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937_64 Random{0};
  std::unique_ptr<ASTUnit> Unit = tooling::buildASTFromCode(
      "struct A { int I = 1; float F = 2; }; struct B { int J = 3; };");
  SmallVector<const FieldDecl *> Fields;
};

class Laws {
public:
  template <class Domain> void checkJoin(StringRef Name) {
    for (Trial = 0; Trial < Trials; ++Trial) {
      const auto A = Any.draw<Domain>(), B = Any.draw<Domain>(),
                 C = Any.draw<Domain>();
      const Domain Both = joined(A, B);
      expect(same(joined(A, A), A), Name, "join is idempotent");
      expect(same(Both, joined(B, A)), Name, "join is commutative");
      expect(same(joined(Both, C), joined(A, joined(B, C))), Name,
             "join is associative");
      expect(same(joined(A, Both), Both) && same(joined(B, Both), Both), Name,
             "join is an upper bound");
    }
  }

  /// The laws above would hold for a meet too.
  void checkMeaning() {
    for (Trial = 0; Trial < Trials; ++Trial) {
      const auto A = Any.draw<Value>(), B = Any.draw<Value>();
      expect(joined(Value::undefined(0), A) == A, "Value",
             "undefined is the bottom");
      if (A.IsUndefined || B.IsUndefined)
        continue;
      const Value Both = joined(A, B);
      expect(describes(Both.Bits, Any.instanceOf(A.Bits)), "BitFacts",
             "a join keeps each number");
      expect(isWithin(A.Sign, Both.Sign), "SignFacts",
             "a join keeps each sign");
      expect(Both.IsWhole == (A.IsWhole && B.IsWhole), "ContentFacts",
             "a Must holds on both paths");
      expect(Both.IsObserved == (A.IsObserved || B.IsObserved), "HistoryFacts",
             "a May holds on either path");
      expect(Both.Lane.Spills >= A.Lane.Spills, "LaneFacts",
             "a join keeps a spill");
      if (A.Address && B.Address)
        expect(!Both.Address->Spaces ||
                   (A.Address->Spaces &&
                    !(A.Address->Spaces & ~Both.Address->Spaces)),
               "Pointer", "a join keeps each address space");

      Value Wider = Both;
      widen(Wider, A);
      expect(joined(Both, Wider) == Wider, "Value", "widening goes upwards");
    }
  }

  bool hold() const { return Broken.empty(); }

private:
  template <class Domain>
  static Domain joined(const Domain &A, const Domain &B) {
    return Domain::join(A, B);
  }
  static Value joined(const Value &A, const Value &B) {
    return join(A, B, FirstHashedSymbol);
  }
  template <class Domain> static bool same(const Domain &A, const Domain &B) {
    return lattice::areEqual(A, B);
  }
  static bool same(const Value &A, const Value &B) { return A == B; }
  static bool describes(const llvm::KnownBits &Known,
                        const llvm::APInt &Number) {
    return !Number.intersects(Known.Zero) && Known.One.isSubsetOf(Number);
  }

  void expect(bool Holds, StringRef Domain, StringRef Law) {
    if (!Holds && Broken.insert({Domain, Law}).second)
      llvm::errs() << Domain << ": trial " << Trial << " breaks '" << Law
                   << "'\n";
  }

  Generator Any;
  unsigned Trial = 0;
  llvm::DenseSet<std::pair<StringRef, StringRef>> Broken;
};

} // namespace

int main() {
  Laws All;
  All.checkJoin<BitFacts>("BitFacts");
  All.checkJoin<SignFacts>("SignFacts");
  All.checkJoin<ContentFacts>("ContentFacts");
  All.checkJoin<HistoryFacts>("HistoryFacts");
  All.checkJoin<LaneFacts>("LaneFacts");
  All.checkJoin<Pointer>("Pointer");
  All.checkJoin<Value>("Value");
  All.checkMeaning();
  return All.hold() ? 0 : 1;
}
