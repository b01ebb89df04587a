//===- Repairs.cpp - Changes to the tokens of a second parse --------------===//

#include "frontend/Repairs.h"
#include "frontend/Library.h"
#include "frontend/UserDecls.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace tl_atomic {

/// Locations differ between parses, so a token is known by where it and each
/// macro around it are spelled. A file's size stands for its name.
static uint64_t keyOf(SourceLocation Loc, const SourceManager &SM) {
  llvm::hash_code Key(0);
  for (;; Loc = SM.getImmediateExpansionRange(Loc).getBegin()) {
    const auto [ID, Offset] = SM.getDecomposedSpellingLoc(Loc);
    if (const FileEntry *File = SM.getFileEntryForID(ID))
      Key = llvm::hash_combine(Key, File->getSize(), Offset);
    // DenseMap reserves the largest keys.
    if (!Loc.isMacroID())
      return Key >> 1;
  }
}

/// The last name of "Outer<T>::name<" or ".name<", which \p Loc starts; invalid
/// for any other text.
static SourceLocation memberTemplateName(SourceLocation Loc,
                                         const SourceManager &SM) {
  if (Loc.isInvalid())
    return {};
  const auto [File, Offset] = SM.getDecomposedSpellingLoc(Loc);
  const StringRef Whole = SM.getBufferData(File);
  const auto IsInName = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  for (StringRef Name = Whole.substr(Offset);;) {
    StringRef Rest = Name;
    if (!Rest.consume_front("operator()"))
      Rest = Rest.drop_while(IsInName);
    Rest = Rest.ltrim();
    const bool HasArguments = Rest.starts_with("<");
    for (int Depth = 0; HasArguments && !Rest.empty() && Rest[0] != ';';) {
      Depth += (Rest[0] == '<') - (Rest[0] == '>');
      Rest = Rest.drop_front().ltrim();
      if (Depth == 0)
        break;
    }
    if (Rest.consume_front("::")) {
      Name = Rest.ltrim();
      continue;
    }
    const StringRef Before = Whole.drop_back(Name.size()).rtrim();
    if (!HasArguments || !(Before.ends_with(".") || Before.ends_with("->") ||
                           Before.ends_with("::")))
      return {};
    return Loc.getLocWithOffset(
        static_cast<int>(Whole.size() - Name.size() - Offset));
  }
}

/// The "<<" and ">>" that a space parts from their third angle, in the launch
/// that has such an angle at \p Loc.
static SmallVector<SourceLocation, 2> partedAngles(SourceLocation Loc,
                                                   const SourceManager &SM) {
  if (Loc.isInvalid())
    return {};
  const auto [File, Offset] = SM.getDecomposedSpellingLoc(Loc);
  const StringRef Whole = SM.getBufferData(File);
  const StringRef Before = Whole.take_front(Offset).rtrim(),
                  After = Whole.substr(Offset).split(';').first;
  const auto At = [&, Offset = Offset](const char *Text) {
    return Loc.getLocWithOffset(static_cast<int>(Text - Whole.data() - Offset));
  };
  const bool Opens = Before.ends_with("<<") && After.starts_with("<");
  if (!Opens && !(Before.ends_with(">>") && After.starts_with(">")))
    return {};
  SmallVector<SourceLocation, 2> Found{At(Before.end() - 2)};
  static const llvm::Regex Close(R"(>>[[:space:]]+>[[:space:]]*\()");
  if (SmallVector<StringRef, 1> Match; Opens && Close.match(After, &Match))
    Found.push_back(At(Match.front().data()));
  return Found;
}

static bool isBraceInLaunch(SourceLocation Loc, const SourceManager &SM) {
  if (Loc.isInvalid())
    return false;
  const auto [File, Offset] = SM.getDecomposedSpellingLoc(Loc);
  const StringRef Whole = SM.getBufferData(File);
  const StringRef After = Whole.substr(Offset).split(';').first;
  return After.starts_with("{") && After.find(">>>") < After.find("<<<");
}

static void addRepair(Repair::Kind What, SourceRange Range,
                      const SourceManager &SM, std::vector<Repair> &Wanted) {
  if (Range.isInvalid())
    return;
  const Repair New{What, keyOf(Range.getBegin(), SM), keyOf(Range.getEnd(), SM),
                   isUserCode(Range.getBegin(), SM)};
  if (!llvm::is_contained(Wanted, New))
    Wanted.push_back(New);
}

static bool namesCoordinates(const Stmt *S) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  const RecordDecl *Class = Name ? Name->getType()->getAsRecordDecl() : nullptr;
  return Class && Class->getName().starts_with("__cuda_builtin_") &&
         !Name->getDecl()->getDeclContext()->isFunctionOrMethod() &&
         Name->getBeginLoc() == Name->getEndLoc();
}

void findWholeCoordinates(ASTContext &Context, std::vector<Repair> &Wanted) {
  SmallVector<const Stmt *> Work;
  for (const Decl *Each : userDecls(Context))
    if (const auto *Function = dyn_cast<FunctionDecl>(Each);
        Function && Function->doesThisDeclarationHaveABody())
      Work.push_back(Function->getBody());
  while (!Work.empty()) {
    const Stmt *S = Work.pop_back_val();
    if (!S || isa<PseudoObjectExpr, MSPropertyRefExpr>(S))
      continue;
    // Such as the call of a conversion, which has succeeded.
    if (const auto *Member = dyn_cast<MemberExpr>(S);
        Member && namesCoordinates(Member->getBase()->IgnoreParenImpCasts()))
      continue;
    if (namesCoordinates(S))
      addRepair(Repair::CopyCoordinates, S->getSourceRange(),
                Context.getSourceManager(), Wanted);
    llvm::append_range(Work, S->children());
  }
}

void findRepairs(const Diagnostic &Info, const Sema *S, Preprocessor &PP,
                 std::vector<Repair> &Wanted) {
  const SourceManager &SM = PP.getSourceManager();
  // The helpers come with the command's forced include.
  if (!PP.isMacroDefined("TL_ATOMIC_NVCC_COMPAT_H"))
    return;
  const auto Add = [&](Repair::Kind What, SourceRange Range) {
    addRepair(What, Range, SM, Wanted);
  };
  switch (Info.getID()) {
  case diag::err_typecheck_pointer_arith_void_type:
    for (const CharSourceRange Operand : Info.getRanges())
      Add(Repair::CountBytes, Operand.getAsRange());
    break;
  case diag::note_constexpr_this:
    // An implicit this has no token.
    if (Info.getRawArg(0) != 0)
      break;
    [[fallthrough]];
  case diag::note_constexpr_function_param_value_unknown:
  case diag::note_constexpr_var_init_non_constant:
    Add(Repair::UseTypeOnly, Info.getLocation());
    break;
  case diag::err_bound_member_function:
  case diag::err_ovl_unresolvable:
  case diag::err_template_kw_missing:
    // nvcc must first be able to read the call as two comparisons.
    if (S && S->inTemplateInstantiation())
      Add(Repair::NameTemplate, memberTemplateName(Info.getLocation(), SM));
    break;
  case diag::err_typename_missing:
    // As in "Outer<T>::Inner()", which is a call until it is instantiated.
    if (S && S->inTemplateInstantiation())
      Add(Repair::NameType, Info.getLocation());
    break;
  case diag::err_expected_expression:
    for (const SourceLocation Angles : partedAngles(Info.getLocation(), SM))
      Add(Repair::JoinAngles, Angles);
    if (isBraceInLaunch(Info.getLocation(), SM))
      Add(Repair::NameExtent, Info.getLocation());
    break;
  case diag::err_ovl_ambiguous_oper_binary:
    // As in "h = {}" for a half2, which Clang says is given void.
    if (Info.getNumRanges() == 2 && Info.getNumArgs() == 3 &&
        Info.getArgKind(2) == DiagnosticsEngine::ak_qualtype &&
        QualType::getFromOpaquePtr(llvm::bit_cast<void *>(Info.getRawArg(2)))
            ->isVoidType())
      Add(Repair::AssignOwnClass, Info.getRange(0).getAsRange());
    break;
  case diag::err_function_template_partial_spec:
    for (const CharSourceRange Angles : Info.getRanges())
      Add(Repair::DropArguments, Angles.getBegin());
    break;
  case diag::err_auto_not_allowed:
    if (!PP.getLangOpts().CPlusPlus20 && Info.getRawArg(1) == 0)
      Add(Repair::AllowAuto, Info.getLocation());
    break;
  case diag::err_function_template_spec_no_match:
    // A specialisation may name one side of a template that is for both.
    Add(Repair::AllowOnBothSides, Info.getLocation());
    break;
  case diag::note_ovl_candidate_bad_target:
    if (S && S->isUnevaluatedContext())
      Add(Repair::AllowOnBothSides, Info.getLocation());
    break;
  default:
    break;
  }
}

RepairSet::RepairSet(ArrayRef<Repair> Repairs) {
  for (const Repair &Each : Repairs) {
    ByToken[Each.Last].Closes +=
        Each.What == Repair::CountBytes || Each.What == Repair::AssignOwnClass;
    Changes &First = ByToken[Each.First];
    First.Opens += Each.What == Repair::CountBytes;
    First.UsesTypeOnly |= Each.What == Repair::UseTypeOnly;
    First.IsAssigned |= Each.What == Repair::AssignOwnClass;
    First.JoinsNext |= Each.What == Repair::JoinAngles;
    First.IsCopied |= Each.What == Repair::CopyCoordinates;
    First.IsExtent |= Each.What == Repair::NameExtent;
    First.IsDropped |= Each.What == Repair::DropArguments;
    First.IsTemplate |= Each.What == Repair::NameTemplate;
    First.IsAuto |= Each.What == Repair::AllowAuto;
    First.IsType |= Each.What == Repair::NameType;
    First.IsOnBothSides |= Each.What == Repair::AllowOnBothSides;
  }
}

RepairSet::Changes RepairSet::at(SourceLocation Loc,
                                 const Preprocessor &PP) const {
  return ByToken.empty() || Loc.isInvalid()
             ? Changes()
             : ByToken.lookup(keyOf(Loc, PP.getSourceManager()));
}

bool RepairSet::allowsOnBothSides(SourceLocation Name,
                                  const Preprocessor &PP) const {
  return at(Name, PP).IsOnBothSides;
}

/// No tokens can stand for such a parameter, so the language changes until the
/// body has begun.
void RepairSet::borrowAuto(const Token &Next, bool Begins,
                           const Preprocessor &PP) {
  if (!Begins && Borrowing == Stage::Outside)
    return;
  if (Borrowing == Stage::AtEnd && !Begins)
    Borrowing = Stage::Outside;
  else
    Borrowing =
        Next.isOneOf(tok::l_brace, tok::semi) ? Stage::AtEnd : Stage::Within;
  const_cast<LangOptions &>(PP.getLangOpts()).CPlusPlus20 =
      Borrowing != Stage::Outside;
}

bool RepairSet::apply(Token &Next, Preprocessor &PP) {
  const Changes Due = at(Next.getLocation(), PP);
  borrowAuto(Next, Due.IsAuto, PP);
  if (Due.JoinsNext && Next.isOneOf(tok::lessless, tok::greatergreater)) {
    Token Third;
    PP.LexUnexpandedToken(Third);
    Next.setKind(Next.is(tok::lessless) ? tok::lesslessless
                                        : tok::greatergreatergreater);
    return true;
  }
  if (Due.IsDropped && Next.is(tok::less)) {
    int Depth = 0;
    do {
      Depth += Next.is(tok::less) - Next.is(tok::greater) -
               (2 * Next.is(tok::greatergreater));
      PP.LexUnexpandedToken(Next);
    } while (Depth > 0 && Next.isNot(tok::eof));
    return true;
  }
  if (!Due.Opens && !Due.Closes && !Due.UsesTypeOnly && !Due.IsTemplate &&
      !Due.IsType && !Due.IsAssigned && !Due.IsCopied && !Due.IsExtent)
    return false;
  SmallVector<Token> Tokens;
  const auto Add = [&](StringRef Words) {
    for (const StringRef Word : llvm::split(Words, ' '))
      Tokens.push_back(Word == "$" ? Next : makeToken(Word, Next, PP));
  };
  if (Due.IsAssigned)
    Add("__tl_atomic_assigned (");
  for (unsigned I = 0; I < Due.Opens; ++I)
    Add("__tl_atomic_bytes (");
  if (Due.IsTemplate)
    Add("template");
  if (Due.IsType)
    Add("typename");
  if (Due.IsExtent)
    Add("dim3");
  if (Due.IsCopied)
    Add("__tl_atomic_copy ( $ )");
  else if (!Due.UsesTypeOnly)
    Add("$");
  else if (Next.is(tok::kw_this))
    Add("static_cast < decltype ( $ ) > ( nullptr )");
  else
    Add("__tl_atomic_unknown < decltype ( ( $ ) ) > ( )");
  for (unsigned I = 0; I < Due.Closes; ++I)
    Add(")");
  replaceToken(Next, Tokens, PP);
  return true;
}

Token makeToken(StringRef Text, const Token &Place, Preprocessor &PP) {
  Token New;
  New.startToken();
  New.setLocation(Place.getLocation());
  New.setLength(Place.getLength());
  New.setKind(llvm::StringSwitch<tok::TokenKind>(Text)
                  .Case("(", tok::l_paren)
                  .Case(")", tok::r_paren)
                  .Case("<", tok::less)
                  .Case(">", tok::greater)
                  .Case(",", tok::comma)
                  .Default(tok::identifier));
  if (New.is(tok::identifier)) {
    New.setIdentifierInfo(PP.getIdentifierInfo(Text));
    New.setKind(New.getIdentifierInfo()->getTokenID());
  }
  return New;
}

void replaceToken(Token &Next, ArrayRef<Token> Tokens, Preprocessor &PP) {
  const ArrayRef<Token> Rest = Tokens.drop_front();
  auto Stream = std::make_unique<Token[]>(Rest.size());
  llvm::copy(Rest, Stream.get());
  PP.EnterTokenStream(std::move(Stream), Rest.size(),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  Next = Tokens.front();
  Next.setFlag(Token::IsReinjected);
}

} // namespace tl_atomic
