//===- Frame.cpp - One run of one function, and its memory ----------------===//

#include "analysis/flow/Frame.h"
#include "analysis/domains/Arithmetic.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

Frame::Frame(Summaries &Callees, const ControlFlow &Flow, Summary &Out)
    : Callees(Callees), Words(Callees.words()), Flow(Flow), Out(Out),
      Table(Out.Table), Function(Out.Function),
      IsUserCode(Words.isUserCode(Function)),
      IsPattern(Function->isDependentContext()) {}

Value Frame::complete(Value V, QualType Type) {
  Now.refine(V);
  if (Type->isPointerOrReferenceType() && !V.Address && !V.Bits.isZero())
    V.Address = pointerTo(Type->getPointeeType(), V.Id);
  else if (const Element E = Words.element(Type); E.isKnown())
    fit(V, E);
  if (V.Address && Inspected.contains(V.Address->Cell)) {
    V.Address->Offset.resetAll();
    V.Address->IsRealigned = true;
  }
  V.IsOrder |= isOrderType(Type) && !Type->isReferenceType();
  if (const std::optional<int64_t> Number = V.constant();
      Number && V.Id >= FirstHashedSymbol && !Table.has(V.Id))
    Table.define(V.Id, {Term::Literal, {}, *Number});
  return V;
}

Value Frame::derive(Value V, Term How) {
  const std::optional<int64_t> Number = V.constant();
  How.Block = Block;
  if (Number && V.Id == symbol(*Number))
    Table.literal(*Number);
  else if (!llvm::is_contained(How.Operands, V.Id))
    Table.define(V.Id, How);
  return V;
}

Value Frame::member(Value Object, const FieldDecl *Field) {
  if (!Object.Address)
    return Value::unknown(symbol(Object.Id, Field));
  const ASTContext &Context = Words.context();
  if (Words.sizeOf(Context.getCanonicalTagType(Field->getParent())) &&
      !Field->isInvalidDecl()) {
    Term Address(
        Term::Offset, {Object.Id, Table.literal(1)},
        static_cast<int64_t>(Context.getFieldOffset(Field) / CHAR_BIT));
    Address.Named = Field;
    Address.Type =
        Words.element(Context.getCanonicalTagType(Field->getParent()));
    Object.Id = Table.make(Address);
  } else {
    Object.Id = symbol(Object.Id, Field);
  }
  Object.Address = memberOf(*Object.Address, Field, Words);
  if (Field->getType()->isReferenceType())
    return load(Object, Field->getType());
  return Object;
}

Value Frame::element(Value Base, QualType Pointee, const Value &Index,
                     bool Subtracts) {
  const auto Size = static_cast<int64_t>(
      Pointee.isNull() || Pointee->isVoidType() ? 1 : Words.sizeOf(Pointee));
  if (!Index.Bits.isZero())
    Base.Id = Table.make({Size ? Term::Offset : Term::Dependent,
                          {Base.Id, Index.Id},
                          Subtracts ? -Size : Size});
  Base.Bits.resetAll();
  if (!Base.Address)
    return Base;
  Base.Address = advance(*Base.Address, Pointee, Index, Subtracts, Words);
  Base.Address->IsRealigned |= Inspected.contains(Index.Id);
  return Base;
}

Value Frame::temporary(const Expr *E, Value Content) {
  Value Place = Value::unknown(symbol(E, "address"));
  Place.Address = pointerTo(E->getType(), symbol(E));
  if (!Content.Meaning.isKnown())
    Content.Meaning = Words.element(E->getType());
  Now.setCell(symbol(E), std::move(Content));
  Temporaries.push_back(symbol(E));
  return Place;
}

void Frame::record(Event E) {
  E.Block = Block;
  E.Guard = Guard;
  Events.push_back(std::move(E));
}

void Frame::halt(const Stmt *Node) {
  record({Event::Halt, Node});
  Now = State::unreachable();
}

Event *Frame::recordAccess(Event::Kind What, const Value &Place, Symbol Content,
                           QualType Type, const Stmt *By) {
  // Of the memory that threads share, only the block's has cells.
  if (!By || !Place.Address || isHostOnly(Function) ||
      Place.Address->Spaces == Local || Place.Address->Spaces == Constant ||
      (!Place.Address->Spaces && Now.cell(Place.Address->Cell)))
    return nullptr;
  Event E(What, By);
  E.IsVolatile = Type.isVolatileQualified();
  E.Visibility = E.IsVolatile ? Scope::System : Scope::Thread;
  E.Object = Place.Address->Cell;
  E.Address = Place.Id;
  E.Spaces = Place.Address->Spaces;
  E.Type = Words.element(Type);
  E.Field = Place.Address->field();
  E.Size = Words.sizeOf(Type);
  (What == Event::Read ? E.Result : E.Operand) = Content;
  record(std::move(E));
  return &Events.back();
}

static Symbol allSharedMemory() { return symbol(Shared, "memory"); }

void Frame::meetOthers(const Stmt *Node) {
  Now.setVersion(allSharedMemory(), symbol(Node));
}

Symbol Frame::version(const Pointer &P) {
  Versioned.insert(P.Cell);
  const Symbol Own = Now.version(P.Cell);
  return P.Spaces == Shared ? symbol(Own, Now.version(allSharedMemory())) : Own;
}

void Frame::touch(const Pointer &P, Symbol Why) {
  if (Versioned.contains(P.Cell))
    Now.setVersion(P.Cell, symbol(Why, Block, Events.size()));
}

bool Frame::isFollowed(const Pointer &P, QualType Type) const {
  // Loops over floats are most of a kernel's work, and make no index.
  return P.Spaces == Local && Type->isScalarType() &&
         (!Type->isFloatingType() || P.Offset.isConstant());
}

/// From a place where this function and its callers have stored nothing.
Value Frame::loadUnwritten(const Value &Place, QualType Type, const Stmt *By) {
  const Pointer &P = *Place.Address;
  const SharedValue Whole = Now.cell(P.Cell);
  Value V;
  if (Whole && !Whole->IsUndefined && !P.IsElement && P.Spaces != Shared) {
    // The members of a structure keep their names in each copy of it.
    const Value *Nearest = Whole.get();
    ArrayRef<const FieldDecl *> Rest = P.Path;
    while (!Rest.empty() && Nearest->member(Rest.front()) &&
           !Nearest->member(Rest.front())->IsUndefined)
      Nearest = Nearest->member(Rest.consume_front());
    V.Id = Nearest->rest();
    for (const FieldDecl *Field : Rest)
      V.Id = Table.member(V.Id, Field);
    V.Sign = Whole->Sign & Unseen ? UnseenSign : AnySign;
  } else {
    V.Id =
        symbol(Place.Id, version(P), Type.isVolatileQualified() ? By : nullptr);
    V = derive(V, {Term::Load, {Place.Id}});
    if (IsOpen || P.Spaces == Shared)
      V.Sign = UnseenSign;
  }
  if (Whole && Whole->IsFromHost) {
    V.IsFromHost = true;
    if (Type->isPointerOrReferenceType()) {
      V.Address = pointerTo(Type->getPointeeType(), V.Id);
      V.Address->Spaces = Global;
    }
  }
  if (Words.element(Type).isKnown() && !isByte(P.Object))
    V.Meaning = Words.element(P.Object);
  return V;
}

Value Frame::load(const Value &Place, QualType Type, const Stmt *By) {
  if (!Place.Address)
    return complete(Value::unknown(symbol(Place.Id, "content")), Type);
  const Pointer &P = *Place.Address;
  const Element Read = Words.element(Type);

  Value V;
  if (const std::optional<Value> Stored = Now.read(P)) {
    const Symbol Id = symbol(Place.Id, Stored->Id);
    if (Stored->Meaning.bits() == Read.bits() || !Read.isKnown() ||
        Stored->Meaning.sameLayout({Read.Kind})) {
      V = *Stored;
    } else {
      const bool IsOwnType = Words.element(P.Declared).sameLayout(Read);
      V = derive(Value::unknown(IsOwnType ? Stored->Id : Id),
                 Term::pure({Stored->Id}, Place.Id));
      V.Meaning = Stored->Meaning;
      V.IsReadBlindly = Stored->IsReadBlindly;
      V.IsObserved = Stored->IsObserved;
      V.Padded = P.IsElement ? nullptr : Stored->Padded;
      if (Stored->Meaning.Kind == Read.Kind || (Stored->Sign & Unseen))
        V.Sign = Stored->Sign;
    }
    if (P.IsElement) {
      V.Id = Id;
      V.Tests.clear();
      V = derive(V, {isFollowed(P, Type) ? Term::Extract : Term::Opaque,
                     {Stored->Id, Place.Id},
                     static_cast<int64_t>(Words.sizeOf(Type))});
      // The index may be what picks the address space.
      if (V.Address && llvm::popcount(V.Address->Spaces) > 1)
        V.Address->Spaces = 0;
    }
    // Another thread may have stored what no path here shows.
    if (P.Spaces == Shared) {
      V.Bits.resetAll();
      V.Id = symbol(Id, version(P), Type.isVolatileQualified() ? By : nullptr);
      V = derive(V, {Term::Load, {Place.Id}});
    }
    if (P.IsPooled && (V.Sign & Negative))
      V.Sign = UnseenSign;
  } else {
    V = loadUnwritten(Place, Type, By);
  }
  // A vector that is walked through as another type only moves those bytes.
  if (const Element Declared = Words.element(P.Declared);
      Declared.Lanes > 1 && P.IsIndexedAsView && !P.IsCastBlindly &&
      V.Meaning.sameLayout(Declared))
    V.Meaning = {};

  if (Read.Lanes > 1 && Words.sizeOf(Type))
    V.IsReadMisaligned |=
        P.isMisaligned(Words.context().getTypeAlignInChars(Type).getQuantity());
  if (Read.isKnown() && V.Meaning.Kind != Read.Kind) {
    V.IsReadBlindly |= P.IsCastBlindly;
    V.Source = {};
  }
  recordAccess(Event::Read, Place, V.Id, Type, By);
  return complete(std::move(V), Type);
}

/// So that each structure on the way to \p Place keeps its other members.
void Frame::listStructuresAround(const Value &Place) {
  const Pointer &P = *Place.Address;
  if (P.Path.size() < 2 || P.Spaces == Shared)
    return;
  const SharedValue Whole = Now.cell(P.Cell);
  if (!Whole || Whole->IsUndefined || Whole->IsPartial)
    return;
  Value Outer = Place;
  Pointer &Around = *Outer.Address;
  Around.Path.clear();
  Around.IsElement = {};
  for (const FieldDecl *Field : llvm::drop_end(P.Path)) {
    Around.Path.push_back(Field);
    if (!Field->getType()->isRecordType())
      return;
    if (!Now.read(Around))
      Now.write(Around, loadUnwritten(Outer, Field->getType(), nullptr),
                Place.Id);
  }
}

void Frame::store(const Value &Place, Value Content, QualType Type,
                  const Stmt *By) {
  if (!Place.Address)
    return;
  const Pointer &P = *Place.Address;
  recordAccess(Event::Write, Place, Content.Id, Type, By);
  touch(P, Place.Id);
  for (const Symbol Choice : P.Choices)
    Now.setCell(Choice, Value::unseen(symbol(Choice, By)));
  // Global memory is not followed: anything may change it.
  if (P.Spaces != Local && P.Spaces != Shared && !Now.cell(P.Cell) &&
      Content.TensorType == Scalar::Unknown) {
    // But a magnitude that the thread reads back is no witness of a negative.
    if (Words.element(Type).isFloating() &&
        isWithin(Content.Sign, UnseenSign)) {
      Versioned.insert(P.Cell);
      touch(P, Place.Id);
      Value Stored;
      Stored.addTest(
          {symbol(Place.Id, version(P), static_cast<const Stmt *>(nullptr)),
           Content.Sign});
      Now.assume(Stored, true);
    }
    return;
  }
  if (!Content.Meaning.isKnown() && !Type->isPointerOrReferenceType())
    Content.Meaning = Words.payload(Type);
  // Whoever names an integer and puts a float in it means to.
  Content.IsTruncated &= !IsUserCode;
  if (Content.Address)
    Content.Address = named(*Content.Address);
  listStructuresAround(Place);
  Symbol Id = symbol(Place.Id, Content.Id);
  if (P.IsElement && isFollowed(P, Type)) {
    const std::optional<Value> Before = Now.read(P);
    Id = Table.make(
        {Term::Insert,
         {Before ? Before->Id : Table.make(Term::Insert), Place.Id, Content.Id},
         static_cast<int64_t>(Words.sizeOf(Type))});
  } else if (const Term Source = Table[Content.Id];
             P.IsElement && P.Spaces == Local &&
             (Source.IsPure ? Table[Source.Operands[0]] : Source).What ==
                 Term::Load) {
    // Whichever element is read, it may be this data.
    Table.define(Id, {Term::Opaque, {Content.Id}});
  }
  Now.write(P, Content, Id);
}

void Frame::escape(const Value &V, bool IsReadOnly, unsigned Depth) {
  constexpr unsigned MaxDepth = 4;
  if (Depth == MaxDepth)
    return;
  for (const auto &[Field, Member] : V.Members)
    escape(*Member, false, Depth + 1);
  if (!V.Address)
    return;
  const Symbol Cell = V.Address->Cell;
  const SharedValue Content = Now.cell(Cell);
  if (Content)
    escape(*Content, false, Depth + 1);
  if (IsReadOnly)
    return;
  touch(*V.Address, V.Id);
  for (const Symbol Choice : V.Address->Choices)
    Now.forget(Choice);
  if (!Content)
    return;
  // What goes in as a magnitude is not shown to come out negative.
  Value After = Value::unknown(symbol(Cell, Content->Id, Block));
  if (IsPattern || (!Content->IsUndefined && !(Content->Sign & Negative)))
    After.Sign = UnseenSign;
  Now.setCell(Cell, derive(After, IsPattern ? Term::Dependent : Term::Opaque));
}

} // namespace tl_atomic
