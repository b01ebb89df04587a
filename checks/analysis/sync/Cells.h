//===- Cells.h - Which cells belong together, and their names ---*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_CELLS_H
#define TL_ATOMIC_ANALYSIS_SYNC_CELLS_H

#include "analysis/events/Event.h"
#include "analysis/events/Launch.h"

namespace tl_atomic {

/// The object and the member that an access is to. Unlike an Object, it is the
/// same for all the pointers in one table, and in every kernel that is given
/// the same variable, or a structure of the same class.
struct Group {
  /// Zero if it is not known.
  Symbol Root = 0;
  const clang::FieldDecl *Field = nullptr;
  /// The pointer comes from a table, such as one of the peers' buffers.
  bool IsFromTable = false;

  /// The index into that table.
  Symbol Entry = 0;
  /// It belongs to a library's own variable.
  bool IsLibrarys = false;

  Symbol id() const { return Root ? symbol(Root, Field) : 0; }
  /// A whole structure overlaps its members.
  bool overlaps(const Group &Other) const {
    return Root && Root == Other.Root &&
           (!Field || !Other.Field || Field == Other.Field);
  }
};

Group groupOf(const Event &Access, const Terms &Table, const Launch &Shape);

/// Whether a variable or a parameter is known to lead to the cell of \p Access.
bool hasNamedRoot(const Event &Access, const Terms &Table);

/// Such as "'loss'", or "a cell" if it has no name.
std::string cellName(const Event &Access, const Terms &Table);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_CELLS_H
