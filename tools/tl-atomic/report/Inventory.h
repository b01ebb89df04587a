//===- Inventory.h - The list of atomics, fences and barriers ---*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_REPORT_INVENTORY_H
#define TL_ATOMIC_TOOL_REPORT_INVENTORY_H

#include "report/Report.h"
#include "llvm/Support/JSON.h"

namespace tl_atomic::command {

/// One entry for each place and set of facts.
std::vector<ListedSite> mergeInventory(ArrayRef<Analysis> Results);

void printInventory(raw_ostream &Out, ArrayRef<ListedSite> Sites,
                    const Report &Run);
llvm::json::Array inventoryToJson(ArrayRef<ListedSite> Sites,
                                  const Report &Run);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_REPORT_INVENTORY_H
