//===- Repairs.h - Changes to the tokens of a second parse ------*- C++ -*-===//
//
// Some of nvcc's dialect shows only in the error that Clang raises for it, when
// the code is already lost. The command then parses again, with other tokens in
// those places. The text stays as it is, so locations and fixes do too.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_FRONTEND_REPAIRS_H
#define TL_ATOMIC_FRONTEND_REPAIRS_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include <tuple>

namespace clang {
class ASTContext;
class Diagnostic;
class Preprocessor;
class Sema;
} // namespace clang

namespace tl_atomic {

struct Repair {
  enum Kind : uint8_t {
    /// GNU arithmetic on the void pointer from First to Last.
    CountBytes,
    /// A constant expression needs only the type of this name.
    UseTypeOnly,
    /// The function of this name is named, unevaluated, on the other side.
    AllowOnBothSides,
    /// This member's name needs "template" before it.
    NameTemplate,
    /// The qualified name that begins here needs "typename" before it.
    NameType,
    /// The braces that are assigned to the object from First to Last make one
    /// of its own class.
    AssignOwnClass,
    /// A launch's "<< <" or ">> >", which begins here, is one token.
    JoinAngles,
    /// This name is used as the uint3 or the dim3 that nvcc declares it to be.
    CopyCoordinates,
    /// These braces, in a launch's angles, make a dim3.
    NameExtent,
    /// A function template's definition repeats its parameters in these angles.
    DropArguments,

    /// This "auto" is the type of a function's parameter, before C++20.
    AllowAuto,
  };
  Kind What = CountBytes;
  /// Name tokens in a way that holds from one parse to the next.
  uint64_t First = 0, Last = 0;
  bool IsInUserCode = false;

  bool operator==(const Repair &Other) const {
    return std::tie(What, First, Last) ==
           std::tie(Other.What, Other.First, Other.Last);
  }
};

/// Adds the repairs that the error or note \p Info calls for.
void findRepairs(const clang::Diagnostic &Info, const clang::Sema *S,
                 clang::Preprocessor &PP, std::vector<Repair> &Wanted);

/// Adds a repair for each use of threadIdx and its like as a whole. In Clang
/// they have classes of their own, which errors far from the use object to.
void findWholeCoordinates(clang::ASTContext &Context,
                          std::vector<Repair> &Wanted);

class RepairSet {
public:
  RepairSet() = default;
  explicit RepairSet(llvm::ArrayRef<Repair> Repairs);

  /// Returns whether \p Next has changed.
  bool apply(clang::Token &Next, clang::Preprocessor &PP);
  bool allowsOnBothSides(clang::SourceLocation Name,
                         const clang::Preprocessor &PP) const;

private:
  struct Changes {
    unsigned Opens = 0, Closes = 0;
    bool UsesTypeOnly = false, IsOnBothSides = false, IsTemplate = false,
         IsType = false;
    bool IsAssigned = false, JoinsNext = false, IsCopied = false,
         IsExtent = false, IsDropped = false;
    bool IsAuto = false;
  };
  Changes at(clang::SourceLocation Loc, const clang::Preprocessor &PP) const;

  void borrowAuto(const clang::Token &Next, bool Begins,
                  const clang::Preprocessor &PP);

  llvm::DenseMap<uint64_t, Changes> ByToken;
  /// How far the parser is through a declaration that is read as C++20.
  enum class Stage : uint8_t {
    Outside,
    Within,
    AtEnd
  } Borrowing = Stage::Outside;
};

/// A name, a keyword or one of "(),<>" that stands where \p Place does.
clang::Token makeToken(llvm::StringRef Text, const clang::Token &Place,
                       clang::Preprocessor &PP);

/// Gives the parser \p Tokens in place of \p Next, which was just lexed.
void replaceToken(clang::Token &Next, llvm::ArrayRef<clang::Token> Tokens,
                  clang::Preprocessor &PP);

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_REPAIRS_H
