//===- Layout.cpp - What a class is made of -------------------------------===//

#include "analysis/Layout.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

static uint64_t bitsInUse(QualType Type, const Vocabulary &Words) {
  if (const auto *Array = Words.context().getAsConstantArrayType(Type))
    return Array->getZExtSize() * bitsInUse(Array->getElementType(), Words);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isUnion() ||
      Class->isDynamicClass())
    return Words.sizeOf(Type) * CHAR_BIT;
  uint64_t Bits = 0;
  for (const CXXBaseSpecifier &Base : Class->bases())
    Bits += bitsInUse(Base.getType(), Words);
  for (const FieldDecl *Field : Class->fields())
    Bits += Field->isBitField() ? Field->getBitWidthValue()
                                : bitsInUse(Field->getType(), Words);
  return Bits;
}

const RecordDecl *paddedRecord(QualType Type, const Vocabulary &Words) {
  constexpr uint64_t WidestWord = 16;
  const uint64_t Size = Words.sizeOf(Type);
  if (Size < 2 || Size > WidestWord ||
      bitsInUse(Type, Words) + CHAR_BIT > Size * CHAR_BIT)
    return nullptr;
  return Type->getAsRecordDecl();
}

void forEachDestructor(QualType Type,
                       llvm::function_ref<void(const CXXDestructorDecl *,
                                               ArrayRef<const FieldDecl *>)>
                           Visit,
                       ArrayRef<const FieldDecl *> Path) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isInvalidDecl() ||
      Type->isDependentType() || Class->hasTrivialDestructor())
    return;
  if (const CXXDestructorDecl *Own = Class->getDestructor();
      Own && Own->isUserProvided())
    Visit(Own, Path);
  if (Class->isUnion())
    return;
  SmallVector<const FieldDecl *> Inner(Path);
  Inner.push_back(nullptr);
  const auto Fields = llvm::to_vector(Class->fields());
  for (const FieldDecl *Field : llvm::reverse(Fields)) {
    Inner.back() = Field;
    forEachDestructor(Field->getType(), Visit, Inner);
  }
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class->bases()))
    forEachDestructor(Base.getType(), Visit, Path);
}

} // namespace tl_atomic
